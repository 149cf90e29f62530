package application

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/screen"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// settleReads leaves each read requiring only what says which records it is for.
func (d *drafter) settleReads() {
	for i := range d.Spec.Operations {
		if op := &d.Spec.Operations[i]; op.Effect == types.Read && d.Samples[op.Name] != nil {
			d.openOptions(op)
			entered := d.describeEntered(op)
			d.relax(op, entered)
			settleTable(op, entered)
		}
	}
	for _, k := range d.kinds {
		d.fetchPageValues(k)
		list := d.Spec.Operation(k.list)
		k.needs = slices.DeleteFunc(valuesOf(list, k.List.request), func(m jsontree.Member) bool {
			return !slices.Contains(list.RequiredInputs(), m.Key)
		})
		d.presetPlace(k)
		d.pageByRange(k)
		d.openSearch(k)
		d.pageInText(k)
	}
}

// presetPlace has k's list default to the one folder or project in which the
// application has shown it, if no other list gives those.
func (d *drafter) presetPlace(k *kind) {
	list := d.Spec.Operation(k.list)
	k.needs = slices.DeleteFunc(k.needs, func(m jsontree.Member) bool {
		place, in := list.Input(m.Key)
		isOther := func(call har.Entry) bool {
			sent, _ := valuesOf(list, call.Request).Get(m.Key)
			return !isSame(sent, m.Value)
		}
		if place != spec.InPath || slices.ContainsFunc(d.Samples[list.Name], isOther) || d.isListedID(m.Value) || redact.LooksSecret(spell(m.Value)) || d.wasEntered(m.Value) {
			return false
		}
		in.Required, in.Default = false, typed(in, m.Value)
		return true
	})
}

// firstCall returns the call of op that shows best how it is used: the one whose
// records were in view, or else the first.
func (d *drafter) firstCall(op *spec.Operation) har.Entry {
	if k := d.kindListedBy(op); k != nil {
		return d.evidence.Calls[k.List.Call]
	}
	return d.Samples[op.Name][0]
}

// describeEntered describes the inputs that a search or a filter filled, and returns their names.
func (d *drafter) describeEntered(op *spec.Operation) (names []string) {
	before := valuesOf(op, d.firstCall(op).Request)
	for _, e := range d.evidence.entered {
		for _, call := range e.calls {
			if d.actionOf(call.Request) != op {
				continue
			}
			isFirst := isCall(call)(d.firstCall(op))
			if e.Options == nil && strings.Contains(op.Path, "/"+e.Text) {
				op.Path = strings.Replace(op.Path, "/"+e.Text, "/{q}", 1)
				op.Params = append(op.Params, spec.Input{Name: "q", Required: true, Desc: searchDesc})
			}
			for _, m := range valuesOf(op, call.Request) {
				old, _ := before.Get(m.Key)
				_, in := op.Input(m.Key)
				if (isFirst || !isSame(old, m.Value)) && in.Const == nil && e.describe(in, m.Value) {
					names = append(names, m.Key)
				}
			}
		}
	}
	return names
}

// wasEntered reports whether v holds what was typed into a search.
func (d *drafter) wasEntered(v jsontree.Value) bool {
	return slices.ContainsFunc(d.evidence.entered, func(e entered) bool { return e.Options == nil && e.placeIn(spell(v)) >= 0 })
}

func (e entered) placeIn(value string) int {
	return strings.Index(strings.ToLower(value), strings.ToLower(e.Text))
}

const searchDesc = "Words to search for"

// describe says in in what it takes, if sent holds what was entered.
func (e entered) describe(in *spec.Input, sent jsontree.Value) bool {
	value := spell(sent)
	at := e.placeIn(value)
	switch {
	case e.Options != nil && value != e.Text, at < 0:
		return false
	case e.Options != nil:
		if isPageSize(in) {
			return false
		}
		in.Choices = choicesOf(e.Control)
	case len(value) == len(e.Text):
		in.Desc = searchDesc
	default: // the site has a language for queries
		example := value[:at] + "harbour" + value[min(at+len(e.Text), len(value)):]
		in.Desc = "A search for harbour is: " + text.Line(strings.ReplaceAll(example, e.Text, "harbour"), maxExample)
	}
	return true
}

const (
	maxExample = 200
	maxChoices = 40
)

// choicesOf returns nil for a control that offers too many to list.
func choicesOf(c screen.Control) []spec.Pair {
	var choices []spec.Pair
	for _, option := range c.Options {
		if option.Value != "" && len(c.Options) <= maxChoices {
			choices = append(choices, spec.Pair{Name: option.Value, Value: cmp.Or(option.Label, option.Value)})
		}
	}
	return choices
}

// spell returns a text as it is, and anything else as JSON.
func spell(v jsontree.Value) string {
	if s, ok := v.(jsontree.String); ok {
		return string(s)
	}
	return string(jsontree.Encode(v))
}

func isSame(a, b jsontree.Value) bool { return spell(a) == spell(b) }

// relax makes op's required inputs optional. If the site lists its records without
// them, they are left to it, since the application's values may hide some. Otherwise
// they default to what the application first sent.
func (d *drafter) relax(op *spec.Operation, entered []string) {
	first := d.firstCall(op)
	var loose []*spec.Input
	var needed jsontree.Object
	sent := valuesOf(op, first.Request)
	for _, m := range sent {
		place, in := op.Input(m.Key)
		switch isSearch := slices.Contains(entered, m.Key) && in.Choices == nil && d.wasEntered(m.Value); {
		case in.Preset() != nil:
		case spell(m.Value) == "" && place == spec.InJSON: // a server may insist on each key of a body
			in.Required, in.Default = false, typed(in, m.Value)
		case spell(m.Value) == "" && !isColumnKey(in) && !isFlag(first, in):
		case place == spec.InPath, in.Required && (isSearch || d.picksRecord(in, m.Value)):
			needed = append(needed, m)
		case in.Required || isPageSize(in) || isColumnKey(in) || isFlag(first, in):
			loose = append(loose, in)
		}
	}
	for _, in := range loose {
		in.Required = false
		if isPageSize(in) {
			value, _ := sent.Get(in.Name)
			in.Default = typed(in, value)
		}
	}
	loose = slices.DeleteFunc(loose, func(in *spec.Input) bool { return in.Default != nil })
	isLeftToSite := len(loose) > 0 && d.kindListedBy(op) != nil && isLikeList(d.try(*op, needed), first)
	for _, in := range loose {
		value, _ := sent.Get(in.Name)
		switch {
		case redact.LooksSecret(spell(value)) || strings.Contains(spell(value), "{{"):
			in.Required = !isLeftToSite
		case isLeftToSite, isTime(value):
			in.Required = !isLeftToSite
			in.Desc = cmp.Or(in.Desc, "Such as "+text.Line(spell(value), maxExample))
		default:
			in.Default = typed(in, value)
			in.Required = in.Default == nil
		}
	}
	if !isLeftToSite && d.kindListedBy(op) != nil {
		// Without its page's number, such a site may answer in another shape.
		if page := op.PageInput(); page != nil && len(loose) > 0 && op.Pagination.Style == spec.StylePage && page.Default == nil {
			number, _ := sent.Get(page.Name)
			page.Default = typed(page, number)
		}
		d.tryWithout(op, slices.DeleteFunc(loose, func(in *spec.Input) bool { return !in.Required }), needed)
	}
}

// isFlag reports whether call has in's key in its query without a "=", as in ?expand.
func isFlag(call har.Entry, in *spec.Input) bool {
	_, query, _ := strings.Cut(call.Request.URL, "?")
	return slices.Contains(strings.Split(query, "&"), in.WireName())
}

// tryWithout makes inputs optional, if the list answers without them. They are those
// whose values cannot be kept, such as a time or a token.
func (d *drafter) tryWithout(list *spec.Operation, inputs []*spec.Input, needed jsontree.Object) {
	for _, in := range inputs {
		in.Required = false
	}
	isNeeded := len(inputs) > 0 && !isLikeList(d.try(*list, needed), d.firstCall(list))
	for _, in := range inputs {
		in.Required = isNeeded
	}
}

// typed returns value as in takes it, or nil.
func typed(in *spec.Input, value jsontree.Value) jsontree.Value {
	items, isList := value.(jsontree.Array)
	if !in.List {
		converted, _ := spec.ConvertTo(cmp.Or(in.Type, spec.String), value)
		return converted
	}
	if !isList {
		items = jsontree.Array{value}
	}
	list := jsontree.Array{}
	for _, item := range items {
		converted, _ := spec.ConvertTo(cmp.Or(in.Type, spec.String), item)
		list = append(list, converted)
	}
	return list
}

// isLikeList reports whether data, which may be nil, is a list like the one that call was given.
func isLikeList(data jsontree.Value, call har.Entry) bool {
	records, at, isList := shape.Records(data)
	given, known, _ := shape.Records(answerOf(call))
	return isList && len(records) > 0 && at == known && (len(given) == 0 || jsontree.Kind(records[0]) == jsontree.Kind(given[0]))
}

var timeLike = text.Pattern(`\b\d{4}-\d\d-\d\d|\b1\d{9}(\d{3})?\b`)

// isTime reports whether v holds a date or a timestamp, which would soon be out of date.
func isTime(v jsontree.Value) bool { return timeLike().MatchString(spell(v)) }

var isIDWord = text.Set(`id ids uid uids uuid guid pk key slug name`)

// namesID reports whether a value under key may say which record is meant.
func namesID(key string) bool {
	words := text.Words(key)
	return len(words) > 0 && isIDWord(words[len(words)-1])
}

// picksRecord reports whether in says which record a read is for, or whose records.
func (d *drafter) picksRecord(in *spec.Input, value jsontree.Value) bool {
	if items, _ := value.(jsontree.Array); len(items) == 1 {
		value = items[0]
	}
	return isOwnID(in) || namesID(in.WireName()) && d.isListedID(value)
}

// isListedID reports whether a record that was in view goes by value.
func (d *drafter) isListedID(value jsontree.Value) bool {
	hasIt := func(record jsontree.Value) bool { return keyOf(record, value) != "" }
	return slices.ContainsFunc(d.evidence.Shown, func(s Shown) bool { return slices.ContainsFunc(s.List.Records, hasIt) }) ||
		slices.ContainsFunc(d.evidence.Opened, func(r *Record) bool { return hasIt(r.fields()) }) // from a later page
}

// keyOf returns the key under which record has id, or "".
func keyOf(record, id jsontree.Value) string {
	found := ""
	jsontree.Walk(record, func(key string, v jsontree.Value) {
		if found == "" && namesID(key) && isSame(v, id) {
			found = key
		}
	})
	if own := ownAddress(record); found == "" && own != "" && path.Base(own) == spell(id) {
		return "last part of the address"
	}
	return found
}

func isPageSize(in *spec.Input) bool {
	return route.IsPageSizeKey(in.WireName()) || in.WireName() == "length"
}
