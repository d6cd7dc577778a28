#import "../template.typ": *
#let made = lesson("06")
#let real = lesson("07")

== #t[The relational graph convolution][关系图卷积]

#t[
  Users and items are the nodes of a graph, and a click is an edge. To recommend is then to predict
  missing edges. A relational graph convolutional network (R-GCN) @schlichtkrull computes a vector for
  each node from those of its neighbours. For each relation $r$ (click, dislike, follow and their
  reverses) a layer has weights $W_r$ and a bias $b_r$, and node $v$ receives
][把用户和物品看作图的节点，点击看作边，推荐就成了预测缺失的边。关系图卷积网络（R-GCN）@schlichtkrull 由邻居的向量计算每个节点的向量。对每种关系 $r$（点击、不喜欢、关注及其反向关系），每一层都有权重 $W_r$ 和偏置 $b_r$，节点 $v$ 得到]
$ z_v = sum_r (b_r + sum_(w in N_r (v)) (h_w W_r) / sqrt(d_(r, w) d_(r, v))), $ <eq-convolution>
#t[
  where $r$ runs over the relations that end at its type of node, $N_r (v)$ are its neighbours, $h_w$
  their vectors and $d$ the degrees (@lst-convolution). We use two layers with a ReLU between them, and
  score an edge by the dot product of its ends. Each epoch draws negatives $j$ for every edge $(u, i)$,
  and Adam minimises the mean of the margin loss or of the cross-entropy:
][#continued;其中 $r$ 取遍指向该类节点的关系，$N_r (v)$ 是邻居，$h_w$ 是邻居的向量，$d$ 是度数（@lst-convolution）。网络共两层，中间用 ReLU，边的得分是两端向量的内积。每轮为每条边 $(u, i)$ 抽取负样本 $j$，再用 Adam 最小化间隔损失或交叉熵损失的均值：]
$ ell_"margin" = max(0, 1 - s_(u i) + s_(u j)), wide
  ell_"CE" = -ln sigma(s_(u i)) - sum_j ln(1 - sigma(s_(u j))). $

#listing(
  "models.convolution.convolve",
  caption: t[One layer of @eq-convolution. `A[r]` holds the edges of a relation, divided by the roots of the degrees.][一层图卷积，即@eq-convolution。`A[r]` 是按度数归一化后的邻接矩阵。],
) <lst-convolution>

== #t[Experiments on generated graphs][在生成图上的实验]

#let (random, planted) = (made.auc.random, made.auc.planted)
#t[
  We measure AUC, the chance that an edge outscores a negative; guessing gives 0.5. On a graph whose
  edges are drawn at random, the R-GCN reaches #num(random.training) on its training edges and
  #num(random.held_out) on held-out edges. Random edges cannot be predicted, so whatever it gains in
  training is memory. On a graph with planted communities the same model reaches #num(planted.held_out)
  on held-out edges (@fig-links). That is with the margin loss. Cross-entropy reaches
  #num(made.losses.cross-entropy.held_out) in the same number of epochs, and #num(made.cross_entropy_longer)
  with longer training.
][这里用 AUC 评估，即一条真实的边得分高于负样本的概率，随机猜测为 0.5。在随机连边的图上，R-GCN 在训练边上的 AUC 为 #num(random.training)，在留出边上为 #num(random.held_out)。随机的边无从预测，训练中的提升只是记忆的结果。在预先植入社区结构的图上，同一模型在留出边上达到 #num(planted.held_out)（@fig-links）。以上使用的是间隔损失；改用交叉熵损失时，训练同样的轮数可达 #num(made.losses.cross-entropy.held_out)，延长训练后为 #num(made.cross_entropy_longer)。]

#chart(
  "06", "link_loss", "link_roc",
  caption: t[The R-GCN on generated graphs: training loss, and ROC curves.][R-GCN 在生成图上的训练损失与 ROC 曲线。],
) <fig-links>

#t[
  A held-out edge must also leave the graph that carries the messages, and so must its reverse.
  Otherwise the model can see the answer. @tab-leak measures this leak on the random graph, where all
  that exceeds 0.5 by more than chance is false.
][留出的边及其反向边都必须从传递消息的图中去掉，否则模型就能直接看到答案。@tab-leak 在随机图上测量了这种泄漏：此时 AUC 中明显超出 0.5 的部分都是虚假的。]

#sheet(
  (t[Set-up][设置], t[Held-out AUC][留出边 AUC]),
  made.leak.pairs().map(((label, row)) => (name(label), num(row.auc))),
  caption: t[Leaks through the message graph.][经由消息图的信息泄漏。],
) <tab-leak>

== #t[Graph models on the real clicks][真实点击上的图模型]

#let (by-auc, by-list) = ("auc", "ndcg").map(column => highest(real.comparison, column))
#t[
  On the real clicks we compare three uses of the graph: counting the paths from a user to an item;
  the R-GCN, with learned inputs; and LightGCN @he, which drops the weights, the biases and the ReLU from
  @eq-convolution, averages its layers and trains with the loss of @eq-bpr.
  Here AUC is each user's own, averaged. #standing(real.comparison) #sampled(real)
][在真实点击上，我们比较了利用图结构的三种方法：统计从用户到物品的路径数；输入向量可学习的 R-GCN；以及 LightGCN @he，它去掉了@eq-convolution 中的权重、偏置以及 ReLU，对各层取平均，并用@eq-bpr 的损失训练。这里的 AUC 先按用户计算，再取平均。#standing(real.comparison)#sampled(real)]

#comparison(real.comparison, extra: (auc: "AUC"), caption: t[Graph models beside MF and ALS.][图模型与 MF、ALS 的比较。]) <tab-graphs>

#chart("07", "graph_models", caption: t[List quality and AUC of the same models.][同一批模型的列表质量与 AUC。]) <fig-graphs>

#let spoiled = real.spoiled.at("worst ten first")
#t[
  AUC weighs every place in the ranking alike, while a user sees only the first ten (@tab-graphs,
  @fig-graphs). Popularity has an AUC of #num(real.comparison.popularity.auc), with a Precision\@10 of
  #num(real.comparison.popularity.precision). Moving the ten worst items to the top of each ranking of
  #name(by-list) leaves it an AUC of #num(spoiled.auc), with a Precision\@10 of #num(spoiled.precision).
  #if by-auc != by-list [The highest AUC belongs to #name(by-auc), but the highest NDCG\@10 to #name(by-list).]
][AUC 对排序中的每个位置一视同仁，而用户只看得到前十个（@tab-graphs、@fig-graphs）。只推荐热门物品时，AUC 为 #num(real.comparison.popularity.auc)，Precision\@10 则为 #num(real.comparison.popularity.precision)。若把#name(by-list)排在最后的十个物品挪到最前面，AUC 仍有 #num(spoiled.auc)，Precision\@10 却只剩 #num(spoiled.precision)。#if by-auc != by-list [AUC 最高的是#name(by-auc)，NDCG\@10 最高的却是#name(by-list)。]]

#if real.relations == none {
  t[The data has no dislikes or follows, so we could not measure whether other relations help.][这份数据没有“不喜欢”或“关注”关系，因此无法检验其他关系是否有帮助。]
} else {
  let effect = (
    better: t[measurably improves the lists][能显著改善推荐列表],
    tied: t[makes no measurable difference to the lists][对推荐列表没有显著影响],
    worse: t[measurably harms the lists][反而使推荐列表显著变差],
  ).at(real.relations.at("all relations").verdict)
  t[
    The data has relations besides clicks. In this run, giving them to the R-GCN #effect (@tab-relations).
  ][这份数据除点击外还有其他关系。在本次实验中，把它们加入 R-GCN #effect（@tab-relations）。]
  [#comparison(real.relations, caption: t[With and without the other relations.][加入与不加入其他关系的比较。]) <tab-relations>]
}
