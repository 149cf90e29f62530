package extract

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/css"
	"github.com/itda-go/itda/types/jsontree"
)

const (
	linkedData  = "ld+json"
	apolloState = "__APOLLO_STATE__"
	nuxtData    = "__NUXT_DATA__"

	// maxAssignments bounds the values tried in a page's scripts, since trying
	// one may read to the end of its script.
	maxAssignments = 32
)

// wellKnown are the payloads that "auto" tries first, in order.
var wellKnown = []string{"__NEXT_DATA__", "__remixContext", apolloState, nuxtData, "__INITIAL_STATE__", "__PRELOADED_STATE__"}

// A payload is data embedded in a page, parsed on demand.
type payload struct {
	name  string
	value func() (jsontree.Value, error)
}

// Payloads names the data that seems to be embedded in the page, in the order
// that "auto" tries it.
func (a *Answer) Payloads() []string {
	var names []string
	for _, p := range a.payloads() {
		names = append(names, p.name)
	}
	return slices.Compact(names)
}

// Payload returns embedded data by its name: a JSON script's id, a variable
// that a script sets on window, "ld+json" (a list, if there are several blocks)
// or "auto".
func (a *Answer) Payload(name string) (jsontree.Value, error) {
	if _, err := a.page(); err != nil {
		return nil, err
	}
	var empty jsontree.Value
	for _, p := range a.payloads() {
		if name != "auto" && p.name != strings.TrimPrefix(name, "window.") {
			continue
		}
		switch v, err := p.value(); {
		case jsontree.IsTooLarge(err), errors.Is(err, errExpands):
			return nil, tooLarge("the page's embedded %w", err)
		case err == nil && !isBlank(v):
			return v, nil
		case err == nil:
			empty = v // scripts often start with {} and set the real value later
		}
	}
	if empty == nil {
		return nil, mismatch("the page has no readable embedded data for ssr_json %q", name)
	}
	return empty, nil
}

func (a *Answer) findPayloads() []payload {
	parsed, err := a.page()
	if err != nil {
		return nil
	}
	var scripts, assigned []payload
	var blocks []string
	for n := range parsed.Root.Descendants() {
		if n.DataAtom != atom.Script || n.FirstChild == nil {
			continue
		}
		source := strings.TrimSpace(n.FirstChild.Data)
		kind, _ := css.Attr(n, "type")
		id, _ := css.Attr(n, "id")
		if strings.Contains(kind, linkedData) {
			blocks = append(blocks, source)
		}
		if id != "" && (strings.HasPrefix(source, "{") || strings.HasPrefix(source, "[")) {
			scripts = append(scripts, newPayload(id, source))
		}
		for name, value := range assignments(source) {
			if len(assigned) < maxAssignments || len(assigned) < 2*maxAssignments && strings.HasPrefix(name, "__") {
				assigned = append(assigned, newPayload(name, value))
			}
		}
	}
	found := slices.Concat(scripts, assigned)
	slices.SortStableFunc(found, func(a, b payload) int { return cmp.Compare(rank(a.name), rank(b.name)) })
	if len(blocks) > 0 {
		found = append(found, payload{linkedData, sync.OnceValues(func() (jsontree.Value, error) { return parseBlocks(blocks) })})
	}
	return found
}

func rank(name string) int {
	if i := slices.Index(wellKnown, name); i >= 0 {
		return i
	}
	return len(wellKnown)
}

func newPayload(name, source string) payload {
	return payload{name, sync.OnceValues(func() (jsontree.Value, error) {
		v, err := parseLiteral(source)
		switch {
		case err != nil:
			return nil, err
		case name == apolloState:
			return groupByType(v)
		case name == nuxtData:
			return unflatten(v)
		}
		return v, nil
	})}
}

func parseBlocks(blocks []string) (jsontree.Value, error) {
	if len(blocks) == 1 {
		return parseLiteral(blocks[0])
	}
	values := make(jsontree.Array, len(blocks))
	for i, block := range blocks {
		values[i], _ = parseLiteral(block) // a broken block is null, so the others keep their places
	}
	return values, nil
}
