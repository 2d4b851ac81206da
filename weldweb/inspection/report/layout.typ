// The look of a report. All that it says comes from content.json, as a list of blocks.
#let report = json("content.json")
#let (size, page-width) = (9pt, 515pt)
#let (grey, shade, rule) = (luma(85), luma(236), 0.4pt + luma(130))

// Typst lets a long word run out of its cell. An empty box is a place to break, and adds no text.
#let fit(words, width) = {
  let is-short(part) = part.len() * size < width - 6pt
  if is-short(words) { return words }
  words.split("\n").map(line => line.split(" ").map(word => {
    if is-short(word) or measure(strong(word)).width < width - 6pt { word } else {
      word.clusters().join(box())
    }
  }).join(" ")).join("\n")
}

// A cell is a text, a text with a tone, or lines of such.
#let toned(cell, width) = if type(cell) == str { fit(cell, width) } else if type(cell) == array {
  cell.map(line => toned(line, width)).join(linebreak())
} else {
  let words = fit(cell.text, width)
  if cell.tone == "quiet" { text(fill: grey, words) }
  else if cell.tone == "bad" { text(fill: rgb("#b00000"), weight: "bold", words) }
  else if cell.tone == "hash" { text(font: "DejaVu Sans Mono", size: 7pt, cell.text) }
  else { text(weight: "bold", words) }
}

#set document(title: report.title + " " + report.number, date: none)
#set text(size: size, ligatures: false, hyphenate: false, overhang: false, number-width: "tabular")
#set text(dir: ltr, cjk-latin-spacing: none, font: ("Libertinus Serif", ..report.fonts))
#set par(leading: 0.5em, spacing: 0.8em)
#set table(stroke: rule, inset: (x: 3pt, y: 3.5pt))
#show table: set block(above: 9pt)
#set table.cell(breakable: false)
#show heading: set text(size: 12pt)
#show heading: set block(above: 16pt, below: 7pt)
#set page(
  paper: "a4",
  margin: (x: 40pt, top: 46pt, bottom: 52pt),
  footer: context {
    set text(size: 8pt, fill: grey)
    let (at, last) = (counter(page).get().first(), counter(page).final().first())
    grid(columns: (1fr, auto), gutter: 8pt, report.footer, [Page #at of #last])
  },
)

#let facts(b) = {
  let widths = if b.wide { (95pt, 420pt) } else { (95pt, 162.5pt) * 2 }
  table(
    columns: widths,
    fill: (x, _) => if calc.even(x) { shade },
    ..b.pairs.map(((name, value)) => (toned(name, widths.at(0)), toned(value, widths.at(1)))).join(),
  )
}

// A row of one cell is a note on the row above.
#let rows(b) = {
  let widths = b.columns.map(column => column.width * 1pt)
  let across(body, ..options) = table.cell(colspan: widths.len(), align: left, body, ..options)
  block(breakable: not b.is_whole, above: 9pt, table(
    columns: widths,
    align: b.columns.map(column => if column.is_number { right } else { left }),
    table.header(
      across(strong(fit(b.title, page-width)), stroke: none, inset: (x: 0pt, y: 4pt)),
      ..b.columns.map(column => table.cell(fill: shade, column.name)),
    ),
    ..b.rows.map(row => if row.len() == 1 {
      (across(toned(row.first(), page-width), inset: (left: 25pt)),)
    } else {
      row.zip(widths).map(((cell, width)) => toned(cell, width))
    }).join(),
  ))
}

#let signatures(b) = block(breakable: b.signed.len() > 3, above: 14pt, table(
  columns: (1fr, 1fr),
  inset: 6pt,
  ..(..b.signed, b.blank).map(party => {
    strong(party.role)
    grid(
      columns: (58pt, 1fr),
      row-gutter: 8pt,
      ..party.pairs.map(((name, value)) => (text(fill: grey, name), fit(value, 180pt))).join(),
    )
    v(if party == b.blank { 30pt } else { 2pt })
  }),
))

#let film(b) = block(breakable: b.strips.len() > 1, above: 14pt, {
  block(sticky: true, below: 5pt, {
    toned(b.title, page-width)
    linebreak()
    text(fill: grey, fit(b.caption, page-width))
  })
  for strip in b.strips { block(spacing: 4pt, image(strip.file, width: strip.share * 100%)) }
  if b.close_ups != () {
    grid(
      columns: (1fr,) * 8,
      gutter: 4pt,
      ..b.close_ups.map(each => block(breakable: false, stack(
        spacing: 3pt, image(each.file, width: 100%), text(size: 8pt, each.caption),
      ))),
    )
  }
})

#context grid(
  columns: (1fr, 200pt),
  align: (left + bottom, right + bottom),
  text(size: 19pt, weight: "bold", report.title),
  text(size: 12pt)[No. #strong(fit(report.number, 130pt))],
)

#context for b in report.blocks {
  if b.kind == "heading" {
    heading(fit(b.text, 380pt))
  } else if b.kind == "text" {
    block(sticky: b.is_lead, above: if b.is_lead { 12pt } else { 6pt }, below: 6pt, toned(b.text, page-width))
  } else {
    (facts: facts, rows: rows, signatures: signatures, film: film).at(b.kind)(b)
  }
}
