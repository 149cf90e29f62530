package paging

import "github.com/itda-go/itda/types/jsontree"

// A share is an element or a member, or a part of one, with its index.
type share struct {
	index int
	value jsontree.Value
}

// A packer fills the parts of one list or object, in order.
type packer struct {
	room  int // for shares, in an empty part
	free  int // in the last part
	depth int
	parts [][]share
}

// newPacker returns a packer whose parts each spend frame bytes on themselves.
func newPacker(in space, frame int) *packer {
	return &packer{room: in.room - frame, free: in.first - frame, depth: in.depth, parts: [][]share{nil}}
}

// add places v, which costs overhead bytes more than its own. A value of up to
// keepWhole bytes moves to the next part rather than being divided. It returns
// false if v can be neither placed nor divided.
func (p *packer) add(index int, v jsontree.Value, overhead, keepWhole int) bool {
	cost := Bytes(v) + overhead
	if cost > p.free && (cost <= keepWhole || p.free-overhead < minRoom) {
		p.nextPart()
	}
	if cost <= p.free {
		p.put(share{index, v}, cost)
		return true
	}
	in := space{room: p.room - overhead, first: p.free - overhead, depth: p.depth + 1}
	if in.room < minRoom || in.depth > maxDepth {
		return false
	}
	for i, part := range split(v, in) {
		cost := Bytes(part) + overhead
		if i > 0 || cost > p.free {
			p.nextPart()
		}
		p.put(share{index, part}, cost)
	}
	return true
}

func (p *packer) put(s share, cost int) {
	last := len(p.parts) - 1
	p.parts[last] = append(p.parts[last], s)
	p.free -= cost
}

func (p *packer) nextPart() {
	if len(p.parts[len(p.parts)-1]) > 0 {
		p.parts = append(p.parts, nil)
	}
	p.free = p.room
}

func (p *packer) build(part func([]share) jsontree.Value) []jsontree.Value {
	parts := make([]jsontree.Value, len(p.parts))
	for i, shares := range p.parts {
		parts[i] = part(shares)
	}
	return parts
}
