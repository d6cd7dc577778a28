#import "../template.typ": *
#let floors = lesson("04").floors
#let graphs = lesson("07").comparison
#let board = lesson("08").leaderboard
#let best = board.keys().first()
#let ties = judged(board, "tied")

#t[
  Ranking the whole catalogue, matrix factorisation has an NDCG\@10 of #num(floors.classic.ndcg) in its
  classic form and #num(floors.mf.ndcg) in the improved one before tuning, where popularity alone has
  #num(floors.popularity.ndcg). On the click graph, the R-GCN reaches #num(graphs.rgcn.ndcg) and
  LightGCN #num(graphs.lightgcn.ndcg). The leaderboard is headed by #name(best), at #num(board.at(best).ndcg).
  #if ties == () [Its lead over every other model is larger than the choice of users can explain.] else [
    The data cannot tell it apart from #names(ties), so their order should not be relied on.
  ]
][在对全部物品排序的评估下，矩阵分解的经典形式 NDCG\@10 为 #num(floors.classic.ndcg)，改进形式（调参前）为 #num(floors.mf.ndcg)，而只推荐热门物品为 #num(floors.popularity.ndcg)。在点击图上，R-GCN 达到 #num(graphs.rgcn.ndcg)，LightGCN 达到 #num(graphs.lightgcn.ndcg)。总排行榜上居首的是#name(best)，为 #num(board.at(best).ndcg)#if ties == () [，显著领先于其他所有模型。] else [；它与#names(ties)没有显著差异，不宜过分看重它们之间的名次。]]

#t[
  These results have limits. Clicks were held out at random, not by time, so we measure the filling of
  gaps and not the prediction of the future. The intervals cover the choice of users but not that of
  the split or the seed, and they are not corrected for making many comparisons. An item that was not
  clicked counts as a miss, although the user might have liked it. Only a trial with real users could
  settle that.
][这些结果也有局限。留出的点击是随机选取的，而不是按时间划分，因此衡量的是补全缺失记录的能力，而非预测未来的能力。置信区间只反映用户抽样的不确定性，不包括数据划分和随机种子的影响，也没有做多重比较校正。此外，未被点击的物品一律算作未命中，但用户也许会喜欢它们，这只有通过面向真实用户的在线实验才能检验。]
