package paging

import (
	"crypto/sha256"
	"slices"

	"github.com/itda-go/itda/types/jsontree"
)

// A Joined is several pages of a list as one answer. The zero value has none.
type Joined struct {
	Bytes int // of the pages, as JSON

	last    *Page
	records gathered
	beside  map[string]*gathered // the other lists, such as the users that records refer to
}

// gathered is a list that grows by a page at a time.
type gathered struct {
	items jsontree.Array
	known map[[sha256.Size]byte]bool
}

// add appends items, less those that were on an earlier page and are unique.
func (g *gathered) add(items jsontree.Array, isUnique func(jsontree.Value) bool) {
	if g.known == nil {
		g.items, g.known = jsontree.Array{}, map[[sha256.Size]byte]bool{}
	}
	var digests [][sha256.Size]byte
	for _, item := range items {
		digest := sha256.Sum256(jsontree.Encode(item))
		if !g.known[digest] || !isUnique(item) {
			g.items, digests = append(g.items, item), append(digests, digest)
		}
	}
	for _, digest := range digests {
		g.known[digest] = true
	}
}

// Add takes the next page. A record with an id that comes again unchanged, since
// it is pinned or the list has grown, is kept once.
func (j *Joined) Add(p *Page) {
	if j.last != nil && len(p.Records()) == 0 {
		return
	}
	if j.last == nil {
		j.beside = map[string]*gathered{}
	}
	j.last, j.Bytes = p, j.Bytes+Bytes(p.Data)
	j.records.add(p.Records(), hasID)
	wrapper, _ := p.Data.(jsontree.Object)
	for _, m := range wrapper {
		list, isList := m.Value.(jsontree.Array)
		if !isList || jsontree.Join("", m.Key) == p.List {
			continue
		}
		if j.beside[m.Key] == nil {
			j.beside[m.Key] = &gathered{}
		}
		j.beside[m.Key].add(list, func(jsontree.Value) bool { return true })
	}
}

func hasID(record jsontree.Value) bool {
	return slices.ContainsFunc(identifyingKeys, func(key string) bool {
		id, _ := jsontree.Child(record, key)
		return id != nil
	})
}

// Page returns the last page that had records, with the lists of all in place of
// its own. What it says of a next page is thus still true.
func (j *Joined) Page() *Page {
	whole := *j.last
	whole.Data = jsontree.Replace(whole.Data, whole.List, j.records.items)
	for key, list := range j.beside {
		if wrapper, isObject := whole.Data.(jsontree.Object); isObject && jsontree.Join("", key) != whole.List {
			whole.Data = wrapper.With(key, list.items)
		}
	}
	return &whole
}
