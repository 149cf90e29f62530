package paging

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/text"
)

const (
	// minRoom is the fewest bytes in which a piece of text, with its marks, gets ahead.
	minRoom = 64
	// maxDepth is how far down a value is taken apart. Each level measures it again.
	maxDepth = 24
	// A value of up to labelBytes says what a piece belongs to, so each piece has it.
	labelBytes = 120
	// Labels may take up to this part of a piece. An object with more is a collection.
	labelShare = 3
	// A member of up to this part of a piece goes before larger ones, and stays whole.
	smallShare = 4
)

// A Size is how much one result may hold. Zero means no limit.
type Size struct {
	Bytes   int // of JSON
	Records int // of the list
}

// Cut returns data as pieces that each fit size. list points to its records.
//
// Every piece has the shape of data and repeats its short values, such as an id
// or a title. All else is in exactly one piece, in order: a list is empty in the
// others, and [text.CutMark] stands for what they lack of a text. A record is
// divided only if it would not fit a piece of its own.
func Cut(data jsontree.Value, list string, size Size) []jsontree.Value {
	pieces := byRecords(data, list, size.Records)
	if size.Bytes == 0 {
		return pieces
	}
	room := max(size.Bytes, minRoom)
	var smaller []jsontree.Value
	for _, piece := range pieces {
		smaller = append(smaller, split(piece, space{first: room, room: room})...)
	}
	return smaller
}

func byRecords(data jsontree.Value, list string, most int) []jsontree.Value {
	found, _ := jsontree.Find(data, list)
	records, _ := found.(jsontree.Array)
	if most == 0 || len(records) <= most {
		return []jsontree.Value{data}
	}
	var pieces []jsontree.Value
	labels, _ := outline(data, Bytes(data))
	for some := range slices.Chunk(records, most) {
		pieces = append(pieces, jsontree.Replace(data, list, some))
		data = labels
	}
	return pieces
}

// Bytes returns the length of v as JSON.
func Bytes(v jsontree.Value) int { return len(jsontree.Encode(v)) }

// A space is where the parts of a value go.
type space struct {
	room  int // the most that a part may take
	first int // what is left of the piece in hand, which the first part fills if it can
	depth int
}

func split(v jsontree.Value, in space) []jsontree.Value {
	if Bytes(v) <= in.first {
		return []jsontree.Value{v}
	}
	var parts []jsontree.Value
	switch v := v.(type) {
	case jsontree.String:
		return splitText(string(v), in)
	case jsontree.Array:
		parts = splitList(v, in)
	case jsontree.Object:
		parts = splitObject(v, in)
	}
	if parts == nil { // too deep, or its keys too long, to keep its shape
		return splitText(string(jsontree.Encode(v)), in)
	}
	return parts
}

func splitText(s string, in space) []jsontree.Value {
	var parts []jsontree.Value
	before := ""
	for room := in.first; s != ""; room = in.room {
		n := fitting(s, room-len(before)-len(text.CutMark))
		part := before + s[:n]
		if s = s[n:]; s != "" {
			part += text.CutMark
		}
		parts, before = append(parts, jsontree.String(part)), text.CutMark
	}
	return parts
}

// fitting returns the length of the start of s that takes at most room bytes of
// JSON. It ends after a line, or else a word, if one ends nearby.
func fitting(s string, room int) int {
	n := min(len(s), room)
	for {
		for back := 1; back < utf8.UTFMax && n < len(s) && !utf8.RuneStart(s[n]); back++ {
			n--
		}
		size := Bytes(jsontree.String(s[:n]))
		if size <= room {
			break
		}
		n = n * room / size // escapes have made it longer
	}
	nearby := n * 3 / 4
	for _, end := range []byte{'\n', ' '} {
		if i := strings.LastIndexByte(s[nearby:n], end); i >= 0 && n < len(s) {
			return nearby + i + 1
		}
	}
	return n
}

func splitList(list jsontree.Array, in space) []jsontree.Value {
	p := newPacker(in, len("[]"))
	for i, item := range list {
		if !p.add(i, item, len(","), p.room) {
			return nil
		}
	}
	return p.build(func(shares []share) jsontree.Value {
		part := make(jsontree.Array, len(shares))
		for i, s := range shares {
			part[i] = s.value
		}
		return part
	})
}

func splitObject(object jsontree.Object, in space) []jsontree.Value {
	labels, left := outlineMembers(object, in.room/labelShare)
	if Bytes(labels) > in.room/labelShare {
		return splitCollection(object, in)
	}
	small := in.room / smallShare
	var first, later []int
	for _, i := range left {
		if Bytes(object[i].Value) <= small {
			first = append(first, i)
		} else {
			later = append(later, i)
		}
	}
	p := newPacker(in, Bytes(labels))
	for _, i := range append(first, later...) {
		replaced := Bytes(labels[i].Value)
		if !p.add(i, object[i].Value, -replaced, small) {
			return nil
		}
	}
	return p.build(func(shares []share) jsontree.Value {
		part := slices.Clone(labels)
		for _, s := range shares {
			part[s.index].Value = s.value
		}
		return part
	})
}

// splitCollection deals out the members of an object as if they were records.
func splitCollection(object jsontree.Object, in space) []jsontree.Value {
	p := newPacker(in, len("{}"))
	for i, m := range object {
		key := Bytes(jsontree.String(m.Key)) + len(":,")
		if !p.add(i, m.Value, key, p.room) {
			return nil
		}
	}
	return p.build(func(shares []share) jsontree.Value {
		part := make(jsontree.Object, len(shares))
		for i, s := range shares {
			part[i] = jsontree.Member{Key: object[s.index].Key, Value: s.value}
		}
		return part
	})
}

// outline returns what stands for v in the pieces that do not hold it, and
// whether that is all of v. An object whose labels pass most bytes keeps none.
func outline(v jsontree.Value, most int) (labels jsontree.Value, whole bool) {
	switch v := v.(type) {
	case jsontree.Array:
		return jsontree.Array{}, len(v) == 0
	case jsontree.Object:
		labels, left := outlineMembers(v, most)
		if Bytes(labels) > most {
			return jsontree.Object{}, false
		}
		return labels, len(left) == 0
	}
	if len(jsontree.Text(v)) > labelBytes {
		return jsontree.String(text.CutMark), false
	}
	return v, true
}

// outlineMembers also returns the indexes of the members that it leaves out in part.
func outlineMembers(object jsontree.Object, most int) (labels jsontree.Object, left []int) {
	labels = slices.Clone(object)
	for i, m := range object {
		var whole bool
		if labels[i].Value, whole = outline(m.Value, most); !whole {
			left = append(left, i)
		}
	}
	return labels, left
}
