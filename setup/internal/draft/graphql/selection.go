package graphql

import (
	"reflect"
	"slices"
	"strings"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
)

const (
	maxSelected = 24
	maxNested   = 3 // fields of each object within a record
)

// A selection is what a read asks of its field.
type selection struct {
	text   string         // with a leading space; empty for a scalar
	paging jsontree.Value // the shape of the fields that tell of more pages
}

func (s schema) selectFrom(ref typeRef) selection {
	t, _ := ref.named()
	chosen, known := s.selections[t.Name]
	if known || t.isLeaf() {
		return chosen
	}
	if chosen = s.connection(t); chosen.text == "" {
		chosen.text = braces(s.record(t))
	}
	s.selections[t.Name] = chosen
	return chosen
}

func (s schema) field(t typeRef, name string) (typeRef, bool) {
	for _, f := range s.types[t.Name].Fields {
		if f.Name == name {
			inner, _ := f.Type.named()
			return inner, true
		}
	}
	return typeRef{}, false
}

// connection selects the records of a Relay connection, whose wrappers are no
// level of theirs. It selects nothing of another type.
func (s schema) connection(t typeRef) selection {
	var parts []string
	edge, _ := s.field(t, "edges")
	if node, ok := s.field(t, "nodes"); ok && !node.isLeaf() {
		parts = []string{"nodes" + braces(s.record(node))}
	} else if node, ok := s.field(edge, "node"); ok && !node.isLeaf() {
		parts = []string{"edges { node" + braces(s.record(node)) + " }"}
	} else {
		return selection{}
	}
	var paging jsontree.Object
	if total, ok := s.field(t, "totalCount"); ok && total.Name == "Int" {
		parts, paging = append(parts, "totalCount"), paging.With("totalCount", jsontree.Int(0))
	}
	info, _ := s.field(t, "pageInfo")
	_, hasCursor := s.field(info, "endCursor")
	if _, hasMore := s.field(info, "hasNextPage"); hasCursor && hasMore {
		parts = append(parts, "pageInfo { endCursor hasNextPage }")
		paging = paging.With("pageInfo", jsontree.Object{{Key: "endCursor", Value: jsontree.String("")}, {Key: "hasNextPage", Value: jsontree.Bool(false)}})
	}
	return selection{braces(parts), paging}
}

// record selects t's own scalars, and then some of each object that it holds.
func (s schema) record(t typeRef) []string {
	if t.Kind == "UNION" {
		return s.members(t)
	}
	parts := s.scalars(t, maxSelected)
	room := maxSelected - len(parts)
	share := maxNested
	if len(parts) <= maxNested { // a wrapper, whose records matter more than it does
		share = maxSelected / 2
	}
	for _, f := range s.types[t.Name].Fields {
		inner, _ := f.Type.named()
		if room == 0 || inner.isLeaf() || !isPlain(f) || f.takes("first") {
			continue
		}
		if nested := s.scalars(inner, min(room, share)); nested != nil {
			parts, room = append(parts, f.Name+braces(nested)), room-len(nested)
		}
	}
	return parts
}

// members selects a few scalars of each type in a union. A server refuses one
// name with two types, so the first type to use a name keeps it.
func (s schema) members(union typeRef) []string {
	parts, taken := []string{"__typename"}, map[string]typeRef{}
	all := s.types[union.Name].PossibleTypes
	for _, member := range all[:min(len(all), maxSelected/maxNested)] {
		names := slices.DeleteFunc(s.scalars(member, max(maxSelected/len(all), maxNested)), func(name string) bool {
			fields := s.types[member.Name].Fields
			own := fields[slices.IndexFunc(fields, func(f field) bool { return f.Name == name })].Type
			if _, known := taken[name]; !known {
				taken[name] = own
			}
			return !reflect.DeepEqual(taken[name], own)
		})
		if len(names) > 0 && isName(member.Name) {
			parts = append(parts, "... on "+member.Name+braces(names))
		}
	}
	return parts
}

// isPlain reports whether f can be selected as it is, and shown to an agent.
func isPlain(f field) bool {
	return !slices.ContainsFunc(f.Args, field.isRequired) && !redact.IsCredentialName(f.Name)
}

var namingFields = strings.Fields("id code key number title name login username slug url")

// scalars returns at most limit of t's scalar fields, those that name it first.
func (s schema) scalars(t typeRef, limit int) []string {
	var naming, others []string
	for _, f := range s.types[t.Name].Fields {
		switch inner, _ := f.Type.named(); {
		case !inner.isLeaf() || !isPlain(f):
		case slices.Contains(namingFields, f.Name):
			naming = append(naming, f.Name)
		default:
			others = append(others, f.Name)
		}
	}
	all := slices.Concat(naming, others)
	return all[:min(len(all), limit)]
}

func braces(parts []string) string {
	if len(parts) == 0 {
		return " { __typename }"
	}
	return " { " + strings.Join(parts, " ") + " }"
}
