package draft

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

// SaysRead reports whether policy would take a POST with this name or path for
// a read: it has a reading word and no change word.
func SaysRead(name string) bool {
	return policy.IsRead(&spec.Operation{Name: name, Method: "POST", Path: "/", Effect: types.Read})
}

// isReadByGet reports whether policy would take a GET with this name and query for a read.
func isReadByGet(name string, query ...spec.Input) bool {
	return policy.IsRead(&spec.Operation{Name: name, Path: "/", Effect: types.Read, Query: query})
}

// settleEffect makes op's declared effect the one that policy will find.
func (d *Draft) settleEffect(op *spec.Operation) {
	if op.Effect != types.Read || policy.IsRead(op) {
		return
	}
	mended := *op
	mended.Name = readName(op)
	var dropped []string
	mended.Query = without(op.Query, func(in spec.Input) bool {
		asks := !in.Required && in.Preset() == nil && !isReadByGet(mended.Name, in)
		if asks {
			dropped = append(dropped, in.WireName())
		}
		return asks
	})
	verdict := policy.ClassifyAction(&mended)
	if verdict.Effect == types.Read {
		if *op = mended; dropped != nil {
			d.LeaveOut(strings.Join(dropped, ", ")+" of "+op.Name, "with it, the read would count as a change")
		}
		return
	}
	d.Notef("%s %s needs approval as a change: %s.", op.Method, op.Path, verdict.Reason)
	// A page keeps its selectors, for a person who allows it as a read.
	if op.Method == "GET" && op.Format() == spec.FormatHTML {
		return
	}
	op.Effect, op.Model, op.Response, op.Pagination = types.Write, "", nil, nil
}

// readName returns op's name without the change words that only say what it
// reads, as in get-update-history. They stay where they say what it does, as in
// reset-cache and get-or-create-user.
func readName(op *spec.Operation) string {
	words := strings.Split(op.Name, "-")
	verb := slices.IndexFunc(words, SaysRead)
	if verb < 0 {
		return op.Name
	}
	// Policy lets a GET be about a commit or an upload only if its name starts with get- or list-.
	if op.Method != "POST" && isReadByGet("get-"+op.Name) && SaysRead(strings.Join(words[:verb+1], "-")) {
		if lead := words[verb]; lead == "get" || lead == "list" {
			return lead + "-" + strings.Join(slices.Delete(words, verb, verb+1), "-")
		}
		return "get-" + op.Name
	}
	var kept []string
	for i, word := range words {
		switch {
		case SaysRead(strings.Join(append(kept, word, "query"), "-")):
			kept = append(kept, word)
		case i < verb || words[i-1] == "or" || words[i-1] == "and":
			return op.Name
		}
	}
	if len(kept) == 1 {
		kept = append(kept, "items")
	}
	return strings.Join(kept, "-")
}

// TakeForName makes a read of the action for the page at u, which the person
// named and itda has opened, if only a word of its path makes it a change: as in
// /wiki/Update, that word is a name. It becomes a fixed input.
func (d *Draft) TakeForName(u *url.URL) {
	for i := range d.Spec.Operations {
		op := &d.Spec.Operations[i]
		isPage := op.Effect == types.Read && op.Params == nil && strings.HasSuffix(u.EscapedPath(), op.Path)
		if !isPage || policy.IsRead(op) {
			continue
		}
		named, segments := *op, strings.Split(op.Path, "/")
		for j, segment := range segments {
			if policy.ChangeWord(segment) != "" {
				value, _ := url.PathUnescape(segment) // it came from an address
				input := spec.Input{Name: "name" + strconv.Itoa(j), Const: jsontree.String(value)}
				named.Params, segments[j] = append(named.Params, input), "{"+input.Name+"}"
			}
		}
		named.Path = strings.Join(segments, "/")
		if policy.IsRead(&named) {
			isStale := func(note string) bool { return strings.HasPrefix(note, "GET "+op.Path+" needs") }
			d.Notes = slices.DeleteFunc(d.Notes, isStale)
			*op = named
		}
	}
}
