// The run's numbers, and the words and formats that turn them into sentences.
// `recsys report` supplies the input, so compile with that command and not with `typst` itself.

#let input = json(bytes(sys.inputs.run))
#let chinese = input.language == "zh"

// Text in both languages: #t[English][中文]. Keep a Chinese paragraph on one line of the file.
#let t(en, zh) = if chinese { zh } else { en }

// What a lesson recorded. A table is a dictionary of rows: lesson("05").comparison.als.ndcg
#let lesson(number) = input.lessons.at(number)

// 12345 -> 12,345
#let count(value) = {
  let digits = str(int(calc.round(value))).clusters()
  digits.rev().chunks(3).map(group => group.rev().join()).rev().join(",")
}

// 0.1 -> 0.100
#let num(value, digits: 3) = {
  if value == none { return "–" }
  let rounded = calc.round(decimal(value), digits: digits)
  let (whole, ..rest) = str(calc.abs(rounded)).split(".")
  let fraction = (rest.at(0, default: "") + "0" * digits).slice(0, digits)
  (if rounded < 0 { "−" }) + whole + (if digits > 0 { "." + fraction })
}
#let signed(value) = (if value != none and value >= 0.0005 { "+" }) + num(value)
#let percent(value, digits: 1) = if value == none { "–" } else { num(100 * value, digits: digits) + "%" }
// An end that would round to zero gets more digits, since its sign decides a verdict.
#let interval(low, high) = {
  let end(value) = num(value, digits: (3, 4, 5).find(n => value == 0 or calc.abs(value) * calc.pow(10, n) >= 0.5 or n == 5))
  box("[" + end(low) + ", " + end(high) + "]")
}
#let plural(number, noun) = count(number) + " " + noun + (if number != 1 { "s" })

// A row's label in the report's language, from labels.toml.
#let name(label) = {
  let known = input.labels.at(label, default: none)
  if known == none [#label#metadata(label)<untranslated>] else { known }
}
#let names(labels) = labels.map(name).join(t(", ", "、"), last: t(" and ", "和"))

// Hyperparameters, under their names in the code.
#let settings(values) = {
  let shown = values.pairs().filter(((key, value)) => key != "seed")
  let plain(value) = if type(value) == float { str(calc.round(value, digits: 6)) } else { repr(value) }
  if shown == () [–] else { shown.map(((key, value)) => box(raw(key + "=" + plain(value)))).join(", ") }
}

// For the tables that `compare` makes: the rows with a verdict, and the row with the most of a column.
#let judged(rows, verdict) = rows.keys().filter(label => rows.at(label).verdict == verdict)
#let highest(rows, column) = rows.keys().sorted(key: label => -rows.at(label).at(column)).first()

// The metric that such a table compares: the one whose differences are its gaps.
#let metric-titles = (ndcg: "NDCG@10", precision: "Precision@10", recall: "Recall@10")
#let metric(rows) = {
  let reference = rows.at(judged(rows, "reference").first())
  let misfit(column) = rows.values().map(row => calc.abs(row.at(column) - reference.at(column) - row.gap))
  metric-titles.keys().sorted(key: column => calc.round(misfit(column).sum(), digits: 9)).first()
}

// What the paired intervals of such a table allow one to say.
#let standing(rows) = {
  let (reference,) = judged(rows, "reference")
  let (title, score) = (metric-titles.at(metric(rows)), num(rows.at(reference).at(metric(rows))))
  let is-best = rows.keys().first() == reference
  let clause(verdict, en, zh) = {
    let labels = judged(rows, verdict)
    if labels != () { t[#names(labels) #if labels.len() == 1 [is] else [are] #en][#names(labels)#zh] }
  }
  let clauses = (
    clause("better", [measurably better], [显著更好]),
    clause("tied", [tied with it], [与它没有显著差异]),
    clause("worse", [measurably worse], [显著更差]),
  ).filter(part => part != none)
  if is-best {
    t[The highest #title, #score, is that of #name(reference)][#title 最高的是#name(reference)，为 #score]
  } else {
    t[By #title the reference, #name(reference), scores #score][以#name(reference)为参照（#title 为 #score）]
  }
  t("; ", if is-best { "；" } else { "，" }) + clauses.join(t("; ", "；")) + t(".", "。")
}

// A sentence for a lesson that ran on a sample, and nothing for one that did not.
#let sampled(values) = if "sample" in values {
  let (clicks, users, items) = values.sample
  t[These figures come from a sample of #count(clicks) clicks by #count(users) users on #count(items) items.][这部分结果来自一个样本，含 #count(users) 位用户对 #count(items) 个物品的 #count(clicks) 次点击。]
}
