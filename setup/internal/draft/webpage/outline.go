package webpage

import (
	"hash/crc32"
	"math/bits"
	"strconv"

	"golang.org/x/net/html/atom"
)

// outlineLimit is how many of an element's descendants are looked at, which
// keeps the search for lists linear however deep the page is.
const outlineLimit = 120

// An outline is what an element looks like as a record.
type outline struct {
	parts  fingerprint
	titles []placedTitle // the links and headings that could name it, one for each path
	texts  int           // how many elements in it have text of their own
}

// A placedTitle is a link or a heading, and the way to it from the record.
type placedTitle struct {
	path string
	node *node
}

// A fingerprint is a set of kinds of descendant: a tag, a class and a depth.
type fingerprint [4]uint64

func (f *fingerprint) add(bit uint32) { f[bit/64%4] |= 1 << (bit % 64) }

// likeness is the share of their kinds that f and g have in common.
func (f fingerprint) likeness(g fingerprint) float64 {
	both, either := 0, 0
	for i := range f {
		both, either = both+bits.OnesCount64(f[i]&g[i]), either+bits.OnesCount64(f[i]|g[i])
	}
	return float64(both) / float64(max(either, 1))
}

// typical returns the kinds that at least half of nodes have.
func typical(nodes []*node) fingerprint {
	var counts [256]int
	for _, n := range nodes {
		for i, word := range n.outlined().parts {
			for ; word != 0; word &= word - 1 {
				counts[64*i+bits.TrailingZeros64(word)]++
			}
		}
	}
	var f fingerprint
	for bit, count := range counts {
		if 2*count > len(nodes) {
			f.add(uint32(bit))
		}
	}
	return f
}

func (n *node) outlined() *outline {
	if n.outline == nil {
		n.outline = &outline{}
		n.outline.visit(n, n.at+outlineLimit, "", 0)
	}
	return n.outline
}

func (o *outline) visit(n *node, limit int, path string, depth int) {
	if n.own > 0 {
		o.texts++
	}
	if !n.isStyling() && depth <= 5 {
		kind := n.Data + strconv.Itoa(depth)
		if depth > 0 && len(n.classes) > 0 {
			kind += n.classes[0].selector
		}
		o.parts.add(crc32.ChecksumIEEE([]byte(kind)))
	}
	if n.size > 0 && (n.is(atom.A) || n.isHeading() && n.linked == 0) {
		o.offer(placedTitle{path, n})
	}
	for _, child := range n.children {
		switch {
		case child.at >= limit:
			return
		case child.hidden:
		case child.isStyling():
			o.visit(child, limit, path, depth)
		case child.is(atom.Td, atom.Th):
			o.visit(child, limit, path+"/"+strconv.Itoa(child.column()), depth+1)
		default:
			o.visit(child, limit, path+"/"+child.Data, depth+1)
		}
	}
}

// offer keeps the best title at each path.
func (o *outline) offer(s placedTitle) {
	for i, known := range o.titles {
		if known.path == s.path {
			if s.node.titleWorth() > known.node.titleWorth() {
				o.titles[i] = s
			}
			return
		}
	}
	o.titles = append(o.titles, s)
}

// isStyling reports whether n only changes how text looks, as some records of
// a list may and others not.
func (n *node) isStyling() bool {
	isBareSpan := n.is(atom.Span) && len(n.classes) == 0
	return isBareSpan || n.is(atom.B, atom.Strong, atom.I, atom.Em, atom.U, atom.Font, atom.Br, atom.Wbr, atom.Mark, atom.Nobr)
}
