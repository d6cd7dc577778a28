# Cite an entry as @koren. Only cited entries are listed. The format is Typst's own, Hayagriva.

harper:
  type: article
  title: "The MovieLens datasets: History and context"
  author: ["Harper, F. Maxwell", "Konstan, Joseph A."]
  date: 2015
  parent: {type: periodical, title: ACM Transactions on Interactive Intelligent Systems, volume: 5, issue: 4}

koren:
  type: article
  title: Matrix factorization techniques for recommender systems
  author: ["Koren, Yehuda", "Bell, Robert", "Volinsky, Chris"]
  date: 2009
  page-range: 30-37
  parent: {type: periodical, title: Computer, volume: 42, issue: 8}

hu:
  type: article
  title: Collaborative filtering for implicit feedback datasets
  author: ["Hu, Yifan", "Koren, Yehuda", "Volinsky, Chris"]
  date: 2008
  page-range: 263-272
  parent: {type: proceedings, title: Proc. ICDM}

bpr:
  type: article
  title: "BPR: Bayesian personalized ranking from implicit feedback"
  author: ["Rendle, Steffen", "Freudenthaler, Christoph", "Gantner, Zeno", "Schmidt-Thieme, Lars"]
  date: 2009
  page-range: 452-461
  parent: {type: proceedings, title: Proc. UAI}

jarvelin:
  type: article
  title: Cumulated gain-based evaluation of IR techniques
  author: ["Järvelin, Kalervo", "Kekäläinen, Jaana"]
  date: 2002
  page-range: 422-446
  parent: {type: periodical, title: ACM Transactions on Information Systems, volume: 20, issue: 4}

krichene:
  type: article
  title: On sampled metrics for item recommendation
  author: ["Krichene, Walid", "Rendle, Steffen"]
  date: 2020
  page-range: 1748-1757
  parent: {type: proceedings, title: Proc. KDD}

schlichtkrull:
  type: article
  title: Modeling relational data with graph convolutional networks
  author: ["Schlichtkrull, Michael", "Kipf, Thomas N.", "Bloem, Peter", "van den Berg, Rianne", "Titov, Ivan", "Welling, Max"]
  date: 2018
  page-range: 593-607
  parent: {type: proceedings, title: Proc. ESWC}

he:
  type: article
  title: "LightGCN: Simplifying and powering graph convolution network for recommendation"
  author: ["He, Xiangnan", "Deng, Kuan", "Wang, Xiang", "Li, Yan", "Zhang, Yongdong", "Wang, Meng"]
  date: 2020
  page-range: 639-648
  parent: {type: proceedings, title: Proc. SIGIR}

ials:
  type: article
  title: Revisiting the performance of iALS on item recommendation benchmarks
  author: ["Rendle, Steffen", "Krichene, Walid", "Zhang, Li", "Koren, Yehuda"]
  date: 2022
  parent: {type: proceedings, title: Proc. RecSys}

steck:
  type: article
  title: Embarrassingly shallow autoencoders for sparse data
  author: ["Steck, Harald"]
  date: 2019
  page-range: 3251-3257
  parent: {type: proceedings, title: Proc. WWW}

shen:
  type: article
  title: How powerful is graph convolution for recommendation?
  author: ["Shen, Yifei", "Wu, Yongji", "Zhang, Yao", "Shan, Caihua", "Zhang, Jun", "Letaief, Khaled B.", "Li, Dongsheng"]
  date: 2021
  page-range: 1619-1629
  parent: {type: proceedings, title: Proc. CIKM}
