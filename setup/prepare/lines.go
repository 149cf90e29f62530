package prepare

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
)

// A line is one line of a document, in the manner of Markdown.
type line struct {
	text    string
	code    bool // a whole code sample
	heading bool
	node    *html.Node // where it starts, in a page
}

// textLines splits plain text or Markdown.
func textLines(document string) []line {
	var lines []line
	for i, part := range strings.Split(document, "```") {
		if i%2 == 1 {
			_, sample, _ := strings.Cut(part, "\n") // after the language's name
			lines = append(lines, line{text: sample, code: true})
			continue
		}
		for s := range strings.Lines(part) {
			lines = append(lines, line{text: strings.TrimSpace(s), heading: strings.HasPrefix(s, "#")})
		}
	}
	return lines
}

// A lineWriter turns a page into lines.
type lineWriter struct {
	lines []line
	text  strings.Builder
	start *html.Node
}

func pageLines(root *html.Node) []line {
	var w lineWriter
	w.write(root)
	w.end()
	return w.lines
}

func (w *lineWriter) write(n *html.Node) {
	switch {
	case n.Type == html.TextNode:
		w.add(n, n.Data)
	case page.IsHidden(n), is(n, atom.Textarea, atom.Select), page.IsBlock(n) && hasClass(n, isRemark):
	case is(n, atom.Code, atom.Tt):
		w.add(n, "`"+page.Text(n)+"`")
	case is(n, atom.Pre):
		w.end()
		w.lines = append(w.lines, line{text: verbatim(n), code: true, node: n})
	case isHeading(n):
		w.end()
		w.lines = append(w.lines, line{text: page.Text(n), heading: true, node: n})
	case is(n, atom.Td, atom.Th):
		w.add(n, " | "+page.Text(n))
	default:
		if page.IsBlock(n) {
			w.end()
			defer w.end()
		}
		for child := range n.ChildNodes() {
			w.write(child)
		}
	}
}

func (w *lineWriter) add(n *html.Node, s string) {
	w.start = cmp.Or(w.start, n)
	w.text.WriteString(s)
}

func (w *lineWriter) end() {
	s := strings.Join(strings.Fields(w.text.String()), " ")
	if methodAlone().MatchString(s) { // a badge, with its path in the next block
		w.text.Reset()
		w.text.WriteString(s + " ")
		return
	}
	if s != "" {
		w.lines = append(w.lines, line{text: s, node: w.start})
	}
	w.text.Reset()
	w.start = nil
}

func verbatim(n *html.Node) string {
	var b strings.Builder
	for inner := range n.Descendants() {
		if inner.Type == html.TextNode {
			b.WriteString(inner.Data)
		} else if page.IsBlock(inner) {
			b.WriteByte('\n')
		}
	}
	return b.String()
}
