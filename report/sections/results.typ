#import "../template.typ": *
#let trained = lesson("03")
#let measured = lesson("04")
#let baselines = lesson("05")

== #t[Parameters and error curves][参数设置与误差曲线]

#let span(column) = {
  let values = trained.rmse.values().map(row => row.at(column))
  t[between #num(calc.min(..values), digits: 2) and #num(calc.max(..values), digits: 2)][在 #num(calc.min(..values), digits: 2) 到 #num(calc.max(..values), digits: 2) 之间]
}
#let overfits = trained.rmse.values().all(row => row.validation > 1.05 * row.training)
#t[
  @tab-settings lists the parameters; MF keeps its defaults until it is tuned in @baselines. For the error curves (@fig-rmse), the classic form keeps back some
  of its rows, clicks and negatives alike, and its predictions are clipped to $[1, 5]$. After the last
  epoch, the root mean squared error (RMSE) lies #span("training") on the training rows and
  #span("validation") on the validation rows.
  #if overfits [At every size, the model fits the rows that it has seen better than new ones.]
  Validation RMSE is lowest with #trained.rmse.keys().sorted(key: f => trained.rmse.at(f).validation).first() factors.
  #sampled(trained)
][各模型的参数见@tab-settings，其中 MF 在@baselines[]调参之前均使用默认参数。绘制误差曲线（@fig-rmse）时，经典形式从点击和负样本中留出一部分作验证，并把预测值截断到 $[1, 5]$。最后一轮结束时，训练集上的均方根误差（RMSE）#span("training")，验证集上#span("validation")。#if overfits [无论隐因子取多少，模型对见过的样本都比对新样本拟合得更好。]验证 RMSE 在 #trained.rmse.keys().sorted(key: f => trained.rmse.at(f).validation).first() 个隐因子时最低。#sampled(trained)]

#sheet(
  (t[Model][模型], t[Parameters][参数]),
  ((classic: trained.classic_settings, "mf, defaults": trained.mf_settings) + baselines.settings)
    .pairs().map(((label, values)) => (name(label), settings(values))),
  columns: (auto, 1fr),
  align: left,
  caption: t[Parameters, under their names in the code.][参数设置（参数名与代码一致）。],
) <tab-settings>

#chart(
  "03", "num_feats_6", "num_feats_8", "num_feats_10",
  caption: t[Training and validation RMSE of the classic form.][经典形式在训练集和验证集上的 RMSE。],
) <fig-rmse>

== #t[Precision and recall by factor count][不同隐因子数下的精确率与召回率]

#let best = highest(measured.by_factors, "precision")
#let top = measured.by_factors.at(best)
#let close = measured.by_factors.keys().filter(f => {
  let row = measured.by_factors.at(f)
  f != best and top.precision - row.precision <= top.precision_sd + row.precision_sd
})
#t[
  A low error on sampled rows is not yet a good list. @tab-factors gives the quality of the classic
  form's lists. Precision\@10 is highest with #best factors, at #num(top.precision)#if close != () [, but that with #close.join(", ", last: " or ") is within the spread of the seeds].
  For comparison, recommending the most popular items reaches
  #num(measured.floors.popularity.precision), and recommending at random #num(measured.floors.random.precision).
  #sampled(measured)
][在抽样得到的样本上误差小，并不等于推荐列表好。@tab-factors 给出了经典形式的推荐质量。Precision\@10 在 #best 个隐因子时最高，为 #num(top.precision)#if close != () [，但与 #close.join("、") 个隐因子的差距仍在随机种子带来的波动之内]。作为对比，只推荐热门物品可达 #num(measured.floors.popularity.precision)，随机推荐为 #num(measured.floors.random.precision)。#sampled(measured)]

#sheet(
  (t[Factors][隐因子数], "Precision@10", "Recall@10"),
  measured.by_factors.pairs().map(((f, row)) => (
    f, [#num(row.precision) ± #num(row.precision_sd)], [#num(row.recall) ± #num(row.recall_sd)],
  )),
  align: center,
  caption: t[The classic form: mean and standard deviation over #measured.seeds seeds, each with its own split.][经典形式在 #measured.seeds 个随机种子（各自重新划分数据）上的均值与标准差。],
) <tab-factors>

== #t[What fresh negatives and L2 are worth][重抽负样本与 L2 正则化的作用]

#t[
  With fixed negatives and no penalty, the classic form is free to memorise its rows.
  @tab-repairs tries an L2 penalty and redrawn negatives, alone and together. #standing(trained.improvements)
][负样本固定不变又没有正则项，经典形式就可能只是记住了训练样本。@tab-repairs 检验了加入 L2 正则、每轮重抽负样本以及二者并用的效果。#standing(trained.improvements)]

#comparison(
  trained.improvements,
  caption: t[From the classic form to MF.][从经典形式到 MF。],
) <tab-repairs>

== #t[Two ways to overstate a result][两种会夸大结果的评估方法]

#let flawed = measured.flawed
#t[
  One flawed “precision” looks only at a user's held-out clicks, and counts how many are predicted at
  4 or more, so a wrong recommendation never counts against it. It gives the classic form #num(flawed.classic.flawed), where
  the true Precision\@10 is #num(flawed.classic.honest). It gives #num(flawed.constant.flawed) to a
  model that predicts 5 for everything, whose true Precision\@10 is #num(flawed.constant.honest).
][一种错误的“精确率”只考察用户的留出点击，统计其中有多少被预测为 4 分及以上，推荐错了也不会扣分。按这种算法，经典形式得 #num(flawed.classic.flawed)，而它真正的 Precision\@10 是 #num(flawed.classic.honest)；对所有物品一律预测 5 分的模型竟能得 #num(flawed.constant.flawed)，而它真正的 Precision\@10 是 #num(flawed.constant.honest)。]

#let leader = highest(measured.sampled, "full")
#let (sampled: among-few, full: among-all) = measured.sampled.at(leader)
#t[
  The other ranks held-out clicks among a few sampled items, not among all @krichene. That takes the
  NDCG\@10 of #name(leader) from #num(among-all) to #num(among-few) with no change to the model
  (@fig-sampled). We use neither anywhere else.
][另一种做法是只在少量抽样物品中排序，而不是在全部物品中排序 @krichene。模型没有任何改动，#name(leader)的 NDCG\@10 就从 #num(among-all) 变成了 #num(among-few)（@fig-sampled）。本文其余部分均不采用这两种方法。]

#chart(
  "04", "sampled_ranking",
  caption: t[The same models, ranking sampled items and ranking the whole catalogue.][同样的模型，分别在抽样物品和全部物品中排序。],
) <fig-sampled>

== #t[Comparison with ALS and BPR][与 ALS、BPR 的比较] <baselines>

#t[
  @tab-baselines and @fig-baselines put MF beside the baselines, on one split and with one set of
  metrics. “Untuned” means the assignment's settings. #standing(baselines.comparison)
  Tuning changes NDCG\@10 by #signed(baselines.comparison.als.ndcg - baselines.comparison.at("als, untuned").ndcg)
  for ALS and by #signed(baselines.comparison.bpr.ndcg - baselines.comparison.at("bpr, untuned").ndcg) for BPR.
  #sampled(baselines)
][@tab-baselines 和@fig-baselines 在相同的数据划分和指标下比较了 MF 与各基线，其中“未调参”指作业给定的参数。#standing(baselines.comparison)调参使 ALS 的 NDCG\@10 变化了 #signed(baselines.comparison.als.ndcg - baselines.comparison.at("als, untuned").ndcg)，使 BPR 的变化了 #signed(baselines.comparison.bpr.ndcg - baselines.comparison.at("bpr, untuned").ndcg)。#sampled(baselines)]

#comparison(baselines.comparison, caption: t[MF against the baselines.][MF 与基线模型的比较。]) <tab-baselines>

#chart("05", "baseline", caption: t[MF, ALS and BPR on the held-out clicks. Hollow dots mark MF and its ties.][MF、ALS 与 BPR 在留出点击上的表现。空心点表示 MF 及与其无显著差异的模型。]) <fig-baselines>
