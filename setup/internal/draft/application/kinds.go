package application

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// A kind is one kind of record that the application shows, and the names of its actions.
type kind struct {
	Shown
	many, one                         string // "" if nothing names it
	list, search, get, create, update string

	mayBePart bool // the page gives list an opaque value, which may hide a filter

	needs  jsontree.Object // the inputs that list requires, as the application gave them
	opened *Record         // or nil
	ids    jsontree.Object // the inputs with which get reads that record
}

func (d *drafter) actionNameOf(l List) string {
	if op := d.actionOf(l.request); op != nil {
		return op.Name
	}
	return ""
}

func (d *drafter) findKinds() {
	for _, shown := range d.evidence.Shown {
		op := d.actionOf(shown.List.request)
		if op == nil || !isJSONRead(op) {
			continue
		}
		isNamed := func(other Shown) bool { return other.Noun != "" && d.actionOf(other.List.request) == op }
		if shown.Noun == "" && slices.ContainsFunc(d.evidence.Shown, isNamed) { // another view of the same records
			continue
		}
		k := &kind{Shown: shown, list: op.Name, many: cmp.Or(shown.Noun, nounOf(op, shown))}
		if i := d.evidence.tableAt(shown.List); i >= 0 && route.IsID(shown.List.segments()[i]) {
			k.many = draft.ID(shown.Label)
		}
		if table := qualifiedTable(op); table != "" && shown.Noun == "" {
			k.many = text.Plural(text.Singular(table))
		}
		if subject := subjectOf(op); k.many == "" && subject != "" {
			k.many = text.Plural(text.Singular(subject))
		}
		k.one = text.Singular(k.many)
		for _, record := range d.evidence.Opened {
			if record.List.Key() == shown.List.Key() {
				k.opened = record
			}
		}
		d.kinds = append(d.kinds, k)
	}
}

func (d *drafter) kindListedBy(op *spec.Operation) *kind {
	return d.kindWhere(func(k *kind) bool { return k.list == op.Name })
}

func (d *drafter) kindWhere(isWanted func(*kind) bool) *kind {
	if i := slices.IndexFunc(d.kinds, isWanted); i >= 0 {
		return d.kinds[i]
	}
	return nil
}

var isAnyThings = text.Set(`actions apis docs edges elements entries headers hits items nodes objects records results rows values`)

// nounOf returns what the answer, the address or the view calls the records of a list, or "".
func nounOf(list *spec.Operation, shown Shown) string {
	places := [][]string{
		jsontree.Split(shown.List.Pointer),
		strings.Split(spec.PathLiterals(list.Path), "/"),
		strings.FieldsFunc(shown.View, func(r rune) bool { return strings.ContainsRune(`/?&"`, r) }),
		{shown.Label},
	}
	if table, isOfTable := strings.CutSuffix(list.Path, "/records"); isOfTable && list.Params == nil {
		places = [][]string{{shown.Label, path.Base(table)}} // all else names the tables
	}
	for i, names := range places {
		for _, name := range slices.Backward(names) {
			name, _ = route.CutExtension(name)
			noun := draft.ID(name)
			lead, rest, _ := strings.Cut(noun, "-")
			if draft.SaysRead(lead) {
				noun = rest
			}
			if route.NamesMany(noun) && !isAnyThings(noun) {
				return noun
			}
			if isAnyThings(noun) && len(list.Params) > 0 && i > 0 { // the records of what stands before it
				return ""
			}
		}
	}
	return ""
}

// qualifiedTable returns the last word of a path that ends in a table's full name,
// such as /tables/shop:stock.order, or "".
func qualifiedTable(list *spec.Operation) string {
	last := path.Base(list.Path)
	if !strings.Contains(last, ":") || !strings.Contains(last, ".") || strings.Contains(last, "{") {
		return ""
	}
	return draft.ID(path.Ext(last))
}

// subjectOf returns the thing that a path such as /order/list is about, or "".
func subjectOf(list *spec.Operation) string {
	last, subject := path.Base(list.Path), draft.ID(path.Base(path.Dir(list.Path)))
	isVerb := draft.SaysRead(last) && len(text.Words(last)) == 1 || last == "page"
	if !isVerb || list.Params != nil || route.IsPrefix(subject, "") {
		return ""
	}
	return subject
}

// thingAt returns what a path such as /api/task/{id} calls one record, or "".
func thingAt(recordPath string) string {
	above, isOfOne := strings.CutSuffix(strings.TrimSuffix(recordPath, "/"), "/{id}")
	noun := text.Singular(draft.ID(path.Base(above)))
	if !isOfOne || strings.HasSuffix(above, "}") || route.IsPrefix(noun, "") || draft.SaysRead(noun) || isAnyThings(text.Plural(noun)) {
		return ""
	}
	return noun
}

// nameActions names the actions of each kind after it, and puts them first.
func (d *drafter) nameActions() {
	for range maxNamespace {
		d.dropNamespace()
	}
	var order []string
	for _, k := range d.kinds {
		d.nameID(k)
		if get := d.Spec.Operation(k.get); k.many == "" && get != nil {
			if k.one = thingAt(get.Path); k.one != "" {
				k.many = text.Plural(k.one)
			}
		}
		order = append(order,
			d.rename(k.list, "list", k.many), d.rename(k.search, "search", k.many), d.rename(k.get, "get", k.one),
			d.rename(k.create, "create", k.one), d.rename(k.update, "update", k.one))
		if k.mayBePart {
			d.Spec.Operation(k.list).Desc += ", as their page first shows them, which may not be all"
		}
	}
	place := func(op spec.Operation) uint { return uint(slices.Index(order, op.Name)) } // -1 is last
	slices.SortStableFunc(d.Spec.Operations, func(a, b spec.Operation) int { return cmp.Compare(place(a), place(b)) })
	for _, op := range d.Spec.Operations[min(len(d.Spec.Operations), maxActions):] {
		d.LeaveOut(op.Method+" "+op.Path, "exploring keeps the actions that look most useful")
	}
	d.Spec.Operations = d.Spec.Operations[:min(len(d.Spec.Operations), maxActions)]
}

const (
	maxActions   = 30
	maxNamespace = 2 // words, as in /shop/api/admin
)

// nameID calls the input that says which record is meant id, in the read and in the update.
func (d *drafter) nameID(k *kind) {
	if len(k.ids) != 1 {
		return
	}
	renameToID := func(action, input string) {
		renamed := map[string]string{input: "id"}
		if _, other := d.Spec.Operation(action).Input("id"); other != nil && input != "id" {
			renamed["id"] = "stored_id"
		}
		d.Spec.RenameInputs(action, renamed)
	}
	if k.update != "" {
		args := d.Spec.Operation(k.update).Current.Args
		own := slices.IndexFunc(args, func(arg spec.Pair) bool { return arg.Name == k.ids[0].Key })
		renameToID(k.update, spec.Placeholders(args[own].Value)[0])
	}
	renameToID(k.get, k.ids[0].Key)
}

// dropNamespace takes out of the names a word that most of them start with, such as the product's.
func (d *drafter) dropNamespace() {
	const fewest = 4
	leads := map[string]int{}
	for _, op := range d.Spec.Operations {
		if parts := strings.SplitN(op.Name, "-", 3); len(parts) == 3 {
			leads[parts[1]]++
		}
	}
	for _, op := range slices.Clone(d.Spec.Operations) {
		parts := strings.SplitN(op.Name, "-", 3)
		if len(parts) == 3 && leads[parts[1]] >= fewest && 2*leads[parts[1]] > len(d.Spec.Operations) {
			d.rename(op.Name, parts[0], parts[2])
		}
	}
}

// rename gives the action called old a new name, if that is free. It returns the name that it has then.
func (d *drafter) rename(old, verb, noun string) string {
	op, name := d.Spec.Operation(old), draft.ID(verb+" "+noun)
	if op == nil || noun == "" || d.Spec.Operation(name) != nil {
		return old
	}
	renamed := *op
	renamed.Name, renamed.Desc = name, draft.Phrase(name)
	if policy.IsRead(&renamed) != policy.IsRead(op) {
		return old
	}
	*op, d.Samples[name] = renamed, d.Samples[old]
	for i := range d.Spec.Operations {
		d.Spec.Operations[i].RenameReads(map[string]string{old: name})
	}
	for _, k := range d.kinds {
		for _, held := range []*string{&k.list, &k.search, &k.get, &k.create, &k.update} {
			if *held == old {
				*held = name
			}
		}
	}
	return name
}
