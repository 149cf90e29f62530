package page

import (
	"bytes"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types"
)

// MaxNodes is how many elements, attributes, texts and comments a page may have.
const MaxNodes = 1_000_000

const (
	maxNesting = 512         // the parser's own limit
	maxSteps   = 100_000_000 // of the parser through the open elements: about a second
)

// parse parses a page within bounds. Old pages leave tags such as <font>
// open by the hundred. The parser nests those, and copies them into every
// paragraph that follows, so where that grows too large it goes without them.
func parse(source []byte) (doc *html.Node, formTags []byte, err error) {
	c := measure(source)
	doc, err = c.parse(source)
	if err != nil && len(c.unclosed) > 0 && c.nodes <= MaxNodes {
		source = without(source, c.unclosed)
		doc, err = measure(source).parse(source)
	}
	return doc, c.formTags, err
}

// A cost is the most that parsing a page could take.
type cost struct {
	nodes, steps int
	copies       int                // nodes that open formatting tags could add
	unclosed     map[atom.Atom]bool // formatting tags that pile up
	formTags     []byte             // for [Page.OpenForms], which then need not read the whole source

	open          map[atom.Atom][]int // for each open tag, what a copy of it adds
	depth, copied int                 // of all open tags
	merged        int                 // attributes of <html> and <body> tags
}

func (c *cost) parse(source []byte) (*html.Node, error) {
	switch {
	case c.nodes > MaxNodes:
		return nil, tooLarge("the page has more than %d elements, attributes and texts", MaxNodes)
	case c.copies > MaxNodes, c.steps > maxSteps:
		return nil, tooLarge("the page nests so deep, or leaves so many tags open, that reading it would take too long")
	}
	doc, err := html.Parse(bytes.NewReader(source))
	if err != nil {
		return nil, tooLarge("the page nests more than %d elements deep", maxNesting)
	}
	return doc, nil
}

func measure(source []byte) *cost {
	c := &cost{open: map[atom.Atom][]int{}, unclosed: map[atom.Atom]bool{}}
	z := html.NewTokenizer(bytes.NewReader(source))
	at := 0
	for kind := z.Next(); kind != html.ErrorToken && c.nodes <= MaxNodes; kind = z.Next() {
		written := source[at : at+len(z.Raw())] // the tokenizer edits its own copy
		at += len(written)
		name, more := z.TagName()
		tag, attributes := atom.Lookup(name), 0
		if concernsForms(tag) {
			c.formTags = append(c.formTags, written...)
		}
		c.steps += min(c.depth, maxNesting)
		if kind == html.EndTagToken {
			c.end(tag)
			continue
		}
		for ; more; attributes++ {
			_, _, more = z.TagAttr()
		}
		c.nodes += 1 + attributes
		c.copies += c.copied
		if name != nil {
			c.start(tag, attributes)
		}
	}
	return c
}

func (c *cost) start(tag atom.Atom, attributes int) {
	copied := 0
	switch tag {
	case atom.P, atom.Li, atom.Dt, atom.Dd, atom.Tr, atom.Td, atom.Th, atom.Option, atom.Br, atom.Hr, atom.Img, atom.Input, atom.Link, atom.Meta:
		return // these end by themselves
	case atom.Html, atom.Body: // the parser merges each further one into the first
		c.merged += attributes
		c.steps += 8 * c.merged
		return
	case atom.A, atom.Nobr: // one ends the one before
		c.end(tag)
		copied = 1 + attributes/2
	case atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.S, atom.Small, atom.Strike, atom.Strong, atom.Tt, atom.U:
		if copied = 1 + attributes/2; len(c.open[tag]) >= 2 {
			c.unclosed[tag] = true
		}
	}
	c.open[tag] = append(c.open[tag], copied)
	c.depth, c.copied = c.depth+1, c.copied+copied
}

// end closes nothing for an unknown tag, which cannot be told from another.
func (c *cost) end(tag atom.Atom) {
	if last := len(c.open[tag]) - 1; last >= 0 && tag != 0 {
		c.depth, c.copied = c.depth-1, c.copied-c.open[tag][last]
		c.open[tag] = c.open[tag][:last]
	}
}

func without(source []byte, tags map[atom.Atom]bool) []byte {
	var kept []byte
	z := html.NewTokenizer(bytes.NewReader(source))
	for z.Next() != html.ErrorToken {
		raw := z.Raw()
		if name, _ := z.TagName(); !tags[atom.Lookup(name)] {
			kept = append(kept, raw...)
		}
	}
	return kept
}

func tooLarge(format string, args ...any) error {
	return types.Errorf(types.TooLarge, format, args...).Fix("ask the site for a smaller or simpler page")
}
