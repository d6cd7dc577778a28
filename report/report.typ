// The report's outline. Write your own text in my_words.typ, and your name in course.toml.

#import "template.typ": *
#import "my_words.typ" as mine

#let or-default(given, default) = if given == "" { default } else { given }

#show: paper.with(
  course: or-default(input.course, t("Big-Data Recommender Systems", "大数据推荐系统")),
  title: or-default(input.title, t(
    "Top-10 Recommendation from Clicks: Matrix Factorisation and Link Prediction",
    "基于点击数据的 Top-10 推荐：矩阵分解与链接预测",
  )),
  authors: input.authors,
  abstract: (include "sections/abstract.typ") + mine.abstract,
  keywords: t(
    ("recommender systems", "implicit feedback", "negative sampling", "matrix factorisation", "link prediction"),
    ("推荐系统", "隐式反馈", "负采样", "矩阵分解", "链接预测"),
  ),
)

= #t[Overview][概述]
#include "sections/overview.typ"

#mine.overview

= #t[Implementation][实现] <implementation>
#include "sections/implementation.typ"

#mine.implementation

= #t[Results][实验结果] <results>
#include "sections/results.typ"

#mine.results

= #t[Link prediction][链接预测] <links>
#include "sections/links.typ"

= #t[Leaderboard and submission][总排行榜与提交结果] <final>
#include "sections/leaderboard.typ"

= #t[Conclusion][结论]
#include "sections/conclusion.typ"

#mine.conclusion

#heading(numbering: none, t[References][参考文献])
#bibliography("references.yml", title: none, style: "ieee")
