#import "../template.typ": *
#let data = lesson("01")
// The bundled data's licence asks to be credited. No other data has this fingerprint.
#let is-bundled = input.run.fingerprint == "31f9b675c9d0"

== #t[Task and data][任务与数据]

#t[
  The file `training.txt` lists which user clicked which item. For each of the #count(data.test_users)
  users in `test.txt` we must name ten items that they have not clicked, best first. Clicks are
  _implicit feedback_: a click shows interest, but a blank may mean dislike or only that the user
  never met the item.
  #if is-bundled [The clicks are the ratings of 4 and above in a MovieLens data set @harper.]
][文件 `training.txt` 记录了哪位用户点击过哪个物品。任务是为 `test.txt` 中的 #count(data.test_users) 位用户各列出十个未点击过的物品，越可能点击的排得越靠前。点击属于*隐式反馈*：点击说明有兴趣，没有点击却既可能是不喜欢，也可能只是没见过。#if is-bundled [本文的点击取自 MovieLens 数据集 @harper 中 4 分及以上的评分。]]

#t[
  We write the clicks as a matrix $X$ of #count(data.users) users by #count(data.items) items, with
  $x_(u i) = 1$ where user $u$ clicked item $i$. Its #count(data.clicks) clicks fill
  #percent(data.density, digits: 2) of the cells. The median user has #plural(data.median_user_clicks, "click")
  and the median item #count(data.median_item_clicks). The most clicked fifth of the items takes
  #percent(data.head_share) of all clicks (@fig-tail), so a model must be measured against simply
  recommending what is popular.
][把点击写成 #count(data.users) 行（用户）、#count(data.items) 列（物品）的矩阵 $X$，用户 $u$ 点击过物品 $i$ 时 $x_(u i) = 1$。矩阵中共有 #count(data.clicks) 次点击，稠密度为 #percent(data.density, digits: 2)。用户点击数的中位数是 #count(data.median_user_clicks)，物品被点击数的中位数是 #count(data.median_item_clicks)。最热门的两成物品占全部点击的 #percent(data.head_share)（@fig-tail），因此任何模型都应先与“只推荐热门物品”比较。]

#chart("01", "long_tail", caption: t[How the clicks are spread.][点击的分布。]) <fig-tail>

== #t[Design][总体设计]

#t[
  A model does two things: it fits a click matrix, and it gives a score $s_(u i)$ to every item for a
  user. Removing seen items, picking the top ten and measuring them is done once, by the same code for
  all models, so a difference between two results is a difference between the models. We hold out a
  random 20% of the clicks and compare all models on them. Hyperparameters and stopping points are
  chosen on a second split, made inside the other 80%. Each experiment has a tuning budget of its
  own, so a model's score may differ a little from one table to the next.
][每个模型只做两件事：拟合点击矩阵，以及为用户对每个物品给出得分 $s_(u i)$。去掉已点击的物品、选出前十名、计算指标，这些步骤由所有模型共用同一份代码完成，因此结果的差异只来自模型本身。我们随机留出 20% 的点击，所有模型都在其上比较；超参数和停止时机则在其余 80% 的内部再划分验证集来选择。各组实验的调参预算不同，因此同一模型在不同表格中的得分可能略有出入。]

#t[
  @implementation describes matrix factorisation and the metrics, and @results measures it against ALS and
  BPR. @links treats the same task as link prediction. @final ranks all the models and describes the
  lists that we hand in.
][@implementation[]介绍矩阵分解与评价指标，@results[]给出实验结果及其与 ALS、BPR 的比较，@links[]从链接预测的角度处理同一任务，@final[]给出所有模型的排名和最终提交的结果。]

== #t[Code layout and environment][代码结构与运行环境]

#t[
  Nine notebooks run the experiments, and call one library (@tab-code). They record their numbers and
  charts, from which this report is compiled; its listings are read from the library's source. The
  random seed is #input.run.seed, and the software is
  #input.versions.pairs().map(pair => pair.join("\u{a0}")).join(", ", last: " and "). No GPU is used.
][实验由九个 notebook 完成，它们调用同一个代码库（@tab-code）。本报告的数字和图表都取自 notebook 的运行记录，代码清单直接读自源文件。随机种子为 #input.run.seed，软件环境为 #input.versions.pairs().map(pair => pair.join("\u{a0}")).join("、")，无需 GPU。]

#sheet(
  (t[Folder][目录], t[Content][内容]),
  (
    (`notebooks`, t[The experiments, from reading the data to writing `result.txt`][全部实验，从读取数据到写出 `result.txt`]),
    (`recsys_utils/data`, t[Files, ids, splits, graphs and negative sampling][文件读取、编号映射、数据划分、图结构与负采样]),
    (`recsys_utils/models`, t[Models, losses and optimisers][模型、损失函数与优化器]),
    (`recsys_utils/evaluation`, t[Top-10 lists, metrics, intervals, tuning and result files][Top-10 排序、指标、置信区间、调参与结果文件]),
    (`recsys_utils/course`, t[Settings, figures, exercises and the compiling of this report][配置、绘图、练习与报告的生成]),
  ),
  align: left,
  caption: t[Code layout. Each part of the library imports only those listed before it.][代码结构。代码库的每一层只依赖排在它前面的层。],
) <tab-code>
