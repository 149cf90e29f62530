package yamltree

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/scanner"
	"github.com/goccy/go-yaml/token"

	"github.com/itda-go/itda/types"
)

// What the parser may be given, so that it ends within seconds and 512 MB.
const (
	maxWeight = 300 << 20 // its memory, as weigh estimates it
	maxPaths  = 64 << 20  // it keeps the path to every key and item as a string
	maxPairs  = 1e8       // its time grows with the pairs of keys that share a mapping
	maxMoves  = 2e9       // and for each empty value it moves all the tokens after it
)

func tooMany() error {
	return types.Errorf(types.DataInvalid, "the file has too many values to read as YAML").
		Fix("write it as JSON, or split it")
}

// scan splits source into tokens, and refuses what would be costly to parse.
func scan(source string) (token.Tokens, error) {
	if weigh(source) > maxWeight {
		return nil, tooMany()
	}
	var s scanner.Scanner
	var tokens token.Tokens
	s.Init(source)
	for {
		more, err := s.Scan()
		tokens.Add(slices.DeleteFunc(more, func(t *token.Token) bool { return t.Type == token.CommentType })...)
		if errors.Is(err, io.EOF) || err != nil && len(more) == 0 {
			break
		}
	}
	var n nesting
	moves := 0
	for i, t := range tokens {
		if n.lacksValue(t) {
			moves += len(tokens) - i
		}
		switch n.add(t); {
		case len(n.open)+n.labels > maxDepth:
			return nil, tooDeep(t.Position.Line)
		case n.paths > maxPaths, n.pairs > maxPairs, moves > maxMoves:
			return nil, tooMany()
		}
	}
	return tokens, nil
}

// weigh goes by the characters that may start a token, since the scanner takes
// in the whole file before anything can be counted.
func weigh(source string) (bytes int) {
	const perByte, perMark = 14, 600
	for i := range len(source) {
		switch bytes += perByte; source[i] {
		case '[', '{', ',', ':':
			bytes += perMark
		case ']', '}', '"', '\'':
			bytes += perMark / 3
		case '-', '?', '.', '&', '*', '!', '#', '|', '>':
			if i == 0 || strings.IndexByte(" \t\n[]{},:\"'", source[i-1]) >= 0 {
				bytes += perMark
			}
		}
	}
	return bytes
}

// A nesting follows the tokens through their lists and mappings.
type nesting struct {
	open         []collection
	labels       int // the parser also recurses for each anchor or tag on one value
	paths, pairs int
}

type collection struct {
	column     int // 0 within brackets
	braces     bool
	keys       int
	path, item int // the length of its own path, and of its latest key's or item's
}

func (n *nesting) innermost() *collection {
	if len(n.open) == 0 {
		return &collection{column: -1}
	}
	return &n.open[len(n.open)-1]
}

func (n *nesting) enter(column int) {
	path := n.innermost().item
	n.open = append(n.open, collection{column: column, path: path, item: path})
}

func (n *nesting) add(t *token.Token) {
	switch t.Type {
	case token.SequenceStartType, token.MappingStartType:
		n.enter(0)
		n.innermost().braces = t.Type == token.MappingStartType
	case token.SequenceEndType, token.MappingEndType:
		if n.innermost().column == 0 {
			n.open = n.open[:len(n.open)-1]
		}
	case token.AnchorType, token.TagType:
		n.labels++
	case token.SequenceEntryType, token.MappingKeyType, token.CollectEntryType:
		n.entry(t.Position.Column, 0)
	case token.MappingValueType:
		if key := t.Prev; key != nil {
			n.entry(min(key.Position.Column, t.Position.Column), len(key.Value)+1)
			c := n.innermost()
			c.keys, n.pairs = c.keys+1, n.pairs+c.keys
		}
	}
}

// lacksValue reports whether t ends a key or starts an item that has no value.
func (n *nesting) lacksValue(t *token.Token) bool {
	switch next := t.Next; {
	case next == nil || t.Prev == nil:
		return false
	case n.innermost().braces: // as in {a:, b}
		ends := next.Type == token.CollectEntryType || next.Type == token.MappingEndType
		return ends && (t.Type == token.MappingValueType || t.Prev.Type == token.CollectEntryType || t.Prev.Type == token.MappingStartType)
	case t.Type == token.MappingValueType:
		key := t.Prev.Position.Column
		return next.Position.Column < key || next.Position.Column == key && next.Type != token.SequenceEntryType
	default:
		return t.Type == token.SequenceEntryType && next.Position.Column <= t.Position.Column
	}
}

// entry counts a key of some length, or with 0 an item.
func (n *nesting) entry(column, key int) {
	const index = len("[12345]")
	for n.innermost().column > column {
		n.open = n.open[:len(n.open)-1]
	}
	if at := n.innermost().column; at != 0 && at < column {
		n.enter(column)
	}
	c := n.innermost()
	if key > 0 { // a list may stand at its key's own column
		c.item = c.path + key + index
	}
	n.labels, n.paths = 0, n.paths+c.item+index
}
