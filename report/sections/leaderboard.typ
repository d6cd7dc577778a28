#import "../template.typ": *
#let tuned = lesson("08")
#let board = tuned.leaderboard
#let final = lesson("09")

== #t[Four more models, and their blend][另外四个模型及其融合]

#t[
  iALS minimises @eq-als with an L2 weight that grows with each user's and item's degree @ials.
  The spectral model, after GF-CF @shen, filters a user's clicks through the normalised click graph, and
  needs no training loop. In the neighbours model, similar users vote for their own clicks. EASE @steck predicts each item's column of $X$ from all the other columns. Its
  weights have a closed form (@lst-ease):
][iALS 同样最小化@eq-als，但 L2 权重随用户和物品的度数增大 @ials。谱滤波模型借鉴 GF-CF @shen，在归一化的点击图上对用户的点击做滤波，不需要迭代训练。用户近邻模型让相似的用户为各自点击过的物品投票。EASE @steck 用 $X$ 的其他各列预测每个物品所在的列，其权重有闭式解（@lst-ease）：]
$ min_(B : "diag"(B) = 0) norm(X - X B)^2 + lambda norm(B)^2, wide
  M = (X^top X + lambda I)^(-1), wide B_(i j) = -M_(i j) / M_(j j) quad (i != j). $
#t[
  An _even blend_ standardises its members' scores for each user and adds them up; ours joins iALS and
  EASE. A _learned blend_ shortlists items by such a sum, and has a small neural network, trained on
  validation clicks, reorder them from the members' scores and the degrees. The procedure _Auto_ tunes
  the four models and learns their blend, in which a coarse spectral filter (_Trends_) and any friends'
  clicks also have a voice. It keeps the blend unless one model clearly beats it on validation clicks.
][*等权融合*先对每位用户把各成员的得分标准化再相加，本文用它融合 iALS 与 EASE。*学习式融合*先按这样的总分选出候选物品，再由一个在验证点击上训练的小型神经网络，根据各成员的得分和度数重新排序。*自动选择*流程为这四个模型调参并学习它们的融合，融合中还加入一个较粗的谱滤波（*总体趋势*）以及好友的点击（如有）。除非某个单一模型在验证集上明显更好，否则采用融合。]

#listing(
  "models.ease.item_weights",
  caption: t[EASE. `Z` is $X$ rescaled so that $lambda$ becomes 1, with weights for busy users and popular items.][EASE。`Z` 是缩放后的 $X$：$lambda$ 被化为 1，并对活跃用户和热门物品做了加权。],
) <lst-ease>

== #t[The leaderboard][总排行榜]

#t[
  @tab-board and @fig-board rank the models on the same held-out clicks. #standing(board)
  #sampled(tuned)
][@tab-board 和@fig-board 给出了各模型在同一批留出点击上的排名。#standing(board)#sampled(tuned)]

#comparison(board, caption: t[The final leaderboard.][总排行榜。]) <tab-board>

#chart("08", "leaderboard", caption: t[The leaderboard, with 95% intervals. Hollow dots mark the best and its ties.][总排行榜及 95% 置信区间。空心点表示最佳模型及与其无显著差异的模型。]) <fig-board>

#t[
  One search routine tunes all the models on validation clicks (@tab-tuned). The slow ones get fewer
  trials, so a small deficit of theirs may be a lack of tuning. We rank on fresh clicks because a winner's
  validation score includes its luck: of several ALS models that differ only in their seed, the winner
  averages #num(tuned.optimism.validation) on the users that chose it, and #num(tuned.optimism.fresh) on the others.

  Accuracy is not all that matters (@fig-coverage). _Coverage_ is the share of the catalogue that appears in
  someone's list, and _popularity bias_ is the share of users who clicked a listed item, on average.
  The lists of #name(board.keys().first()) cover #percent(board.values().first().coverage) of the items.
][各模型都用同一个搜索程序在验证集上调参（@tab-tuned）。较慢的模型试验次数较少，它们的小幅落后也可能只是调参不足。排名之所以另用未参与选择的点击，是因为胜出者的验证得分含有运气成分：在若干只有随机种子不同的 ALS 模型中，胜出者在用于选择的用户上平均得 #num(tuned.optimism.validation)，在其余用户上平均得 #num(tuned.optimism.fresh)。

准确性之外还有别的考量（@fig-coverage）：*覆盖率*是至少出现在一个列表中的物品所占的比例，*流行度偏差*是列表中的物品平均被多大比例的用户点击过。#name(board.keys().first())的列表覆盖了 #percent(board.values().first().coverage) 的物品。]

#sheet(
  ([], t[Coverage][覆盖率], t[Pop. bias][流行度偏差], t[Trials][试验次数], t[Parameters][参数]),
  board.pairs().map(((label, row)) => (
    name(label),
    percent(row.coverage),
    percent(row.popularity_bias),
    if row.trials in (none, 0) [–] else { count(row.trials) },
    settings(tuned.settings.at(label, default: (:))),
  )),
  columns: (auto, auto, auto, auto, 1fr),
  align: (left, right, right, right, left),
  caption: t[What the lists hold, and how each model was tuned.][各模型列表的覆盖率、流行度偏差与调参结果。],
) <tab-tuned>

#chart("08", "coverage", caption: t[Catalogue coverage and popularity bias, in the leaderboard's order.][覆盖率与流行度偏差，按排行榜顺序排列。]) <fig-coverage>

== #t[The submitted lists][提交的结果]

#let members = final.members.pairs().map(((label, values)) => {
  name(label) + if values != (:) { t[ (#settings(values))][（#settings(values)）] }
})
#t[
  To write `result.txt`, Auto chooses afresh on validation splits of all the clicks, and its choice is
  refitted to all of them. It chose
  #if final.chosen == "blend" [the learned blend of ]#members.join(", ", last: " and ").
  @tab-candidates has the evidence. #standing(final.candidates)
  These splits differ from the leaderboard's, so the two tables' scores cannot be compared.
  #if final.left_out != () [At this size of data, we left out #names(final.left_out) to save time or memory.]
][为生成 `result.txt`，我们在全部点击的验证划分上重新运行自动选择，再用全部点击训练选出的模型。最终选用的是#members.join("、", last: "和")#if final.chosen == "blend" [的学习式融合]，依据见@tab-candidates。#standing(final.candidates)这里的数据划分与总排行榜不同，两张表的得分不能直接比较。#if final.left_out != () [在这一数据规模下，为节省时间或内存，没有尝试#names(final.left_out)。]]

#comparison(final.candidates, caption: t[The candidates, on validation clicks.][候选模型在验证集上的表现。]) <tab-candidates>

#t[
  The file has a line for each of the #count(final.test_users) test users.
  #if final.cold_users > 0 [
    #count(final.cold_users) of them #if final.cold_users == 1 [has] else [have] no click to learn from,
    and #if final.cold_users == 1 [gets] else [get] the most popular items.
  ]
  It begins as in @lst-result.
][文件中 #count(final.test_users) 位测试用户各占一行。#if final.cold_users > 0 [其中 #count(final.cold_users) 位没有任何点击记录，我们为其推荐最热门的物品。]文件的开头见@lst-result。]

#code(
  final.sample_lines.join("\n").replace(",", "," + sym.zws),  // a line of long ids may wrap
  caption: t[The first lines of `result.txt`.][`result.txt` 的前几行。],
) <lst-result>

#if final.key == none {
  t[We have no key for this data, so the file's own score is unknown, and the figures above are our only estimate.][这份数据没有标准答案，因此无法得知该文件的实际得分，只能以上面的结果作为估计。]
} else {
  let key = final.key
  t[
    The key played no part in any choice. Against it, the file has a Precision\@10 of #num(key.precision),
    a Recall\@10 of #num(key.recall) and an NDCG\@10 of #num(key.ndcg). The most popular items reach
    #num(key.popularity_precision), #num(key.popularity_recall) and #num(key.popularity_ndcg).
    The key holds other clicks than our splits, so these scores can be compared only with each other.
  ][标准答案没有参与任何选择。对照标准答案，该文件的 Precision\@10 为 #num(key.precision)，Recall\@10 为 #num(key.recall)，NDCG\@10 为 #num(key.ndcg)；只推荐热门物品时，三者分别为 #num(key.popularity_precision)、#num(key.popularity_recall) 和 #num(key.popularity_ndcg)。标准答案中的点击不同于我们留出的点击，因此这两组得分只宜相互比较。]
}
