#import "../template.typ": *
#let data = lesson("01")
#let board = lesson("08").leaderboard
#let final = lesson("09")
#let best = board.keys().first()
#let ties = judged(board, "tied")

#t[
  We recommend ten unseen items to each of #count(final.test_users) users, learning from
  #count(data.clicks) clicks on #count(data.items) items. Matrix factorisation (MF) with sampled negatives
  is built from its gradient up and compared with ALS and BPR; recommendation is then recast as link
  prediction with graph convolutions. An automatic procedure, Auto, tunes and blends further models. Every model ranks the whole catalogue and is judged on the same
  held-out clicks#if "sample" in lesson("08") [, in a sample of the data], with paired bootstrap intervals.
  #name(best) has the highest NDCG\@10, #num(board.at(best).ndcg)#if best != "popularity" [, against #num(board.popularity.ndcg) for recommending the most popular items].
  #if ties != () [The data cannot tell #name(best) apart from #names(ties).]
  The submitted lists come from #if final.chosen == "blend" [a blend of ]#names(final.members.keys()),
  chosen on validation data#if final.key != none [, and reach a Precision\@10 of #num(final.key.precision) against the key].
][本文利用 #count(data.items) 个物品上的 #count(data.clicks) 次点击，为 #count(final.test_users) 位用户各推荐十个未点击过的物品。我们从梯度出发实现了基于负采样的矩阵分解（MF），并与 ALS、BPR 比较；随后把推荐视为链接预测问题，用图卷积求解；最后用一个自动选择流程为更多模型调参并加以融合。所有模型都对全部物品排序，在同一批留出点击上评估#if "sample" in lesson("08") [（使用数据的一个样本）]，并给出配对自助法置信区间。其中#name(best)的 NDCG\@10 最高，为 #num(board.at(best).ndcg)#if best != "popularity" [，而只推荐热门物品为 #num(board.popularity.ndcg)]#if ties != () [；不过它与#names(ties)没有显著差异]。最终提交的列表由验证集上选出的#names(final.members.keys())#if final.chosen == "blend" [融合]生成#if final.key != none [，对照标准答案的 Precision\@10 为 #num(final.key.precision)]。]
