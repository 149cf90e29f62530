package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/types/yamltree"
)

// A Demand is an operation that its document offers only to those signed in.
type Demand struct {
	Method  string
	Address string // its server and its path, as the document spells the path
	// Usable is false if every way to sign in is one that itda cannot run itself,
	// such as OAuth's implicit flow, or NTLM.
	Usable bool
}

// Demands takes the document in data at its word on who must sign in. [Draft] is
// more hopeful, and leaves it to a try.
func Demands(data []byte, source string) []Demand {
	r, err := start(data, source, draft.Options{})
	if err != nil {
		return nil
	}
	var demands []Demand
	for _, e := range r.endpoints() {
		ways := items(cmp.Or(r.get(e.operation, "security"), r.get(r.root, "security")))
		server, err := r.baseOf(e)
		if err == nil && len(ways) > 0 && !slices.ContainsFunc(ways, func(way *yamltree.Node) bool { return len(way.Keys) == 0 }) {
			demands = append(demands, Demand{e.method, strings.TrimRight(server.String(), "/") + e.path, slices.ContainsFunc(ways, r.canRun)})
		}
	}
	return demands
}

func (r *drafter) canRun(requirement *yamltree.Node) bool {
	for id := range entries(requirement) {
		if s := r.security.schemes[id]; s == nil || s.rank == rankForeignToken {
			return false
		}
	}
	return true
}
