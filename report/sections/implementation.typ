#import "../template.typ": *
#let drawn = lesson("02")

== #t[Negative sampling][负采样]

#t[
  Trained on clicks alone, a model could score everything highly and never be wrong. It needs
  _negatives_: items drawn from those that the user has not clicked. Of draws that are not checked,
  #percent(drawn.unchecked_clicks) are in fact clicks, so the sampler redraws every clash (@lst-sample).
  It cannot avoid items that the user will click later: held-out clicks make up
  #percent(drawn.false_negatives.uniform, digits: 2) of uniform negatives, and
  #percent(drawn.false_negatives.popularity, digits: 2) of those drawn in proportion to popularity.
  #sampled(drawn)
][只用点击来训练，模型给所有物品都打高分就不会出错，因此还需要*负样本*，即从用户未点击的物品中抽出的样本。如果不加检查，抽到的样本中有 #percent(drawn.unchecked_clicks) 其实是点击，所以采样器遇到冲突就重抽（@lst-sample）。用户将来才会点击的物品则无法避开：均匀采样时，负样本中有 #percent(drawn.false_negatives.uniform, digits: 2) 是留出的点击；按流行度采样时为 #percent(drawn.false_negatives.popularity, digits: 2)。#sampled(drawn)]

#listing(
  "data.negatives.NegativeSampler.sample",
  caption: t[The negative sampler, which never returns a click.][负采样器，保证不会抽到已有的点击。],
) <lst-sample>

== #t[Matrix factorisation][矩阵分解]

#t[
  Each user has a vector $p_u$ and each item a vector $q_i$ of $f$ factors, and the score is their dot
  product, $s_(u i) = p_u^top q_i$ @koren. A click has the target 5 and a negative the target 1. With
  $t_(u i)$ the target less a constant offset, and $e_(u i) = s_(u i) - t_(u i)$ the error, the loss of
  a batch $cal(B)$ is
][每位用户对应一个 $f$ 维隐因子向量 $p_u$，每个物品对应 $q_i$，得分是二者的内积 $s_(u i) = p_u^top q_i$ @koren。点击的目标值为 5，负样本为 1。记 $t_(u i)$ 为减去常数偏移后的目标值，$e_(u i) = s_(u i) - t_(u i)$ 为误差，则一个批次 $cal(B)$ 的损失为]
$ L = sum_((u, i) in cal(B)) [e_(u i)^2 + lambda (norm(p_u)^2 + norm(q_i)^2)]. $ <eq-loss>
#t[
  Its gradient (@lst-gradients) drives gradient descent with momentum $mu$ and learning rate $eta$,
  and likewise for $q_i$:
][由它的梯度（@lst-gradients）做带动量的梯度下降，动量系数为 $mu$，学习率为 $eta$；$q_i$ 的更新与此对称：]
$ (partial L) / (partial p_u) = 2 sum_(i : (u, i) in cal(B)) (e_(u i) q_i + lambda p_u), wide
  v_u <- mu v_u + eta (partial L) / (partial p_u), wide p_u <- p_u - v_u. $

#listing(
  "models.mf.gradients",
  caption: t[The gradient of @eq-loss for a whole batch, with no loop over its rows.][对整个批次一次算出@eq-loss 的梯度，无需逐行循环。],
) <lst-gradients>

#t[
  We train two forms. The _classic_ form follows the assignment: as many negatives as clicks, drawn
  once; the mean target as the offset; $lambda = 0$; and $eta$ equal to its `rate` divided by the batch
  size. The improved form, which we call MF, draws several fresh negatives for each click in every
  epoch, has $lambda > 0$, and lets $eta$ decay. A vector that occurs very often in one batch has its
  step cut back, lest training diverge: always in MF, and in the classic form only on data that needs it.
][我们训练两种形式。*经典形式*完全按照作业的设定：负样本与点击等量且只抽一次，以目标值的均值为偏移，$lambda = 0$，$eta$ 等于 `rate` 除以批大小。改进形式（下文记作 MF）每轮为每次点击重新抽取多个负样本，取 $lambda > 0$，并让 $eta$ 逐轮衰减。为避免训练发散，在一个批次中出现过于频繁的向量，其步长会被缩小：MF 始终如此，经典形式只在数据需要时才这样做。]

== #t[The baselines: ALS and BPR][基线模型：ALS 与 BPR]

#t[
  Both baselines come from the `implicit` library and also score by a dot product. Alternating least
  squares (ALS) @hu samples nothing: it fits every cell, and weighs a click $1 + alpha$ times as much as
  a blank. Bayesian personalised ranking (BPR) @bpr asks only that a click $i$ outscore a negative $j$:
][两个基线都来自 `implicit` 库，同样用内积打分。交替最小二乘（ALS）@hu 不做采样，而是拟合矩阵的每一个元素，点击的权重是空白的 $1 + alpha$ 倍。贝叶斯个性化排序（BPR）@bpr 只要求点击 $i$ 的得分高于负样本 $j$：]
$ L_"ALS" = sum_(u, i) (1 + alpha x_(u i)) (x_(u i) - s_(u i))^2 + lambda (norm(P)^2 + norm(Q)^2), $ <eq-als>
$ L_"BPR" = sum_((u, i, j)) [-ln sigma(s_(u i) - s_(u j)) + lambda (norm(p_u)^2 + norm(q_i)^2 + norm(q_j)^2)], $ <eq-bpr>
#t[
  where $sigma$ is the logistic function, and $P$ and $Q$ hold the vectors as rows. The library draws
  BPR's negatives by popularity, which takes an item's popularity out of its score; the setting
  `popularity` adds a share of it back.
][#continued;其中 $sigma$ 是 logistic 函数，$P$、$Q$ 是由各向量按行排成的矩阵。该库按流行度抽取 BPR 的负样本，这会把物品的流行度从得分中抵消掉，参数 `popularity` 用于把其中一部分加回来。]

== #t[Ranking and metrics][排序与评价指标]

#t[
  A user's list is the ten highest scores in the whole catalogue, less their training clicks
  (@lst-ranking). Let $h_r$ be 1 if the item at rank $r$ is one of the user's $n$ held-out clicks, and 0
  otherwise. With $k = 10$,
][从全部物品中去掉用户在训练集里点击过的，得分最高的十个就是推荐列表（@lst-ranking）。设用户有 $n$ 次留出点击，排在第 $r$ 位的物品命中时 $h_r = 1$，否则为 0。取 $k = 10$，定义]
$ "P@"k = 1 / k sum_(r = 1)^k h_r, wide "R@"k = 1 / n sum_(r = 1)^k h_r, wide
  "NDCG@"k = (sum_(r = 1)^k h_r slash log_2 (r + 1)) / (sum_(r = 1)^(min(k, n)) 1 slash log_2 (r + 1)). $
#t[
  These are precision, recall and normalised discounted cumulative gain @jarvelin, each averaged over the
  users with $n >= 1$. Intervals are 95% bootstrap intervals over users. To compare two models we take the
  _paired gap_, the mean of each user's difference in score. Where its interval includes zero we call the
  models _tied_: the data cannot tell them apart.
][#continued;它们分别是精确率、召回率和归一化折损累计增益 @jarvelin，均对 $n >= 1$ 的用户取平均。置信区间是对用户重抽样得到的 95% 自助法区间。比较两个模型时使用*配对差值*，即每位用户在两个模型下指标之差的均值；若其区间包含 0，就称二者*持平*，即没有显著差异。]

#listing(
  "evaluation.ranking.top_k", "evaluation.metrics.ndcg",
  caption: t[From scores to lists, and from hits to NDCG.][由得分得到列表，由命中情况得到 NDCG。],
) <lst-ranking>
