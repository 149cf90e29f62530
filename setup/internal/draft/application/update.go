package application

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/spec/record"
	"github.com/itda-go/itda/types/text"
)

// settleUpdate has the change take from the record's read all that the caller leaves
// out. That is sound only if the read has each value just as the form sent it.
func (c *change) settleUpdate() error {
	read := c.Spec.Operation(c.kind.get)
	if read == nil {
		return errors.New("no read gives the record that it would overwrite")
	}
	present := c.try(*read, c.kind.ids)
	current := &spec.Current{Read: read.Name, Args: c.argsOfRead(read)}
	isUnbound := func(id jsontree.Member) bool {
		return !slices.ContainsFunc(current.Args, func(arg spec.Pair) bool { return arg.Name == id.Key })
	}
	if present == nil || slices.ContainsFunc(c.kind.ids, isUnbound) {
		return errors.New("its record could not be read with the same id")
	}
	found := c.findRecord(present)
	byName := spec.Current{Values: found.Values}
	var unsent []string
	var blank []*spec.Input
	for place, in := range c.op.Inputs() {
		value, isSent := c.values.Get(in.Name)
		if place == spec.InPath || in.Preset() != nil || c.identifies(current, in) {
			continue
		}
		pointer, _ := byName.Pointer(in.Name)
		entry := c.form.entryIn(value)
		if entry != nil {
			describe(in, entry)
			was := entry.before(value, valueAt(present, pointer))
			value, pointer = jsontree.String(was), cmp.Or(pointer, onlyPlaceOf(present, was))
		}
		switch {
		case place == spec.InQuery && entry == nil && (isSwitch(value) || shapesAnswer(text.Fold(in.WireName())) || isSentAlike(read, in, value)):
			in.Default, in.Required = typed(in, value), false
		case pointer != "" && (c.isAsRead(value, valueAt(present, pointer)) || isStamp(in)):
			current.Values = append(current.Values, spec.Pair{Name: in.Name, Value: pointer})
			c.carry(in, valueAt(present, pointer))
			if c.op.Method == http.MethodPatch && (isOwnID(in) || in.WireName() == "type") { // they say which record it is
				current.Carry = append(current.Carry, in.Name)
			}
		case isEmptyDelta(value) && pointer != "" && !isEmpty(valueAt(present, pointer)):
			in.Default, in.Required, in.Desc = value, false, "What to add and take away; the default changes nothing"
		case spell(value) == "{}" && !c.isAnswered(in.WireName()): // room for extensions, of which the site has none
			in.Default, in.Required = value, false
		case c.op.Method == http.MethodPatch && entry != nil:
			in.Required = false
		case c.op.Method == http.MethodPatch && place != spec.InQuery || !isSent:
			unsent = append(unsent, in.Name)
		case entry != nil && entry.Value == "" && pointer == "":
			blank = append(blank, in)
		default:
			return overwrites(in, read)
		}
	}
	// Many a read leaves out an empty field, and names it as it does the others once it is filled.
	sharesNames := c.sharesNames(current, found.At)
	for _, in := range blank {
		isBeside := func(p spec.Pair) bool {
			return path.Dir(p.Value) == cmp.Or(found.At, "/") && areSiblings(c.op, p.Name, in.Name)
		}
		if !sharesNames || !slices.ContainsFunc(current.Values, isBeside) {
			return overwrites(in, read)
		}
		in.Required = false
		current.Values = append(current.Values, spec.Pair{Name: in.Name, Value: jsontree.Join(found.At, in.WireName())})
	}
	if current.Values == nil {
		return errors.New("its record's read gives none of its fields")
	}
	for _, name := range unsent {
		_, in := c.op.Input(name)
		in.Required = false
	}
	c.addUnsent(current, present, found.At)
	current.Title = draft.TitleIn(present, found.At)
	c.op.Current, c.kind.update = current, c.op.Name
	return nil
}

func overwrites(in *spec.Input, read *spec.Operation) error {
	return fmt.Errorf("it overwrites %s, which %s does not give as it is sent", in.WireName(), read.Name)
}

// sharesNames reports whether the record at a pointer has what was typed under the
// names that the form sends, and has several fields in common with that form.
func (c *change) sharesNames(current *spec.Current, at string) bool {
	const fewest = 3
	return len(current.Values) >= fewest && !slices.ContainsFunc(current.Values, func(p spec.Pair) bool {
		_, in := c.op.Input(p.Name)
		sent, _ := c.values.Get(p.Name)
		return c.form.entryIn(sent) != nil && p.Value != jsontree.Join(at, in.WireName())
	})
}

// before returns what e's field held, given what was sent for it and the record's present
// value. A code editor's own field is empty, and what is typed there joins its text.
func (e *Entry) before(sent, present jsontree.Value) string {
	rest := strings.Replace(jsontree.Text(sent), e.Text, "", 1)
	if e.Value == "" && isAsSent(present, jsontree.String(rest)) {
		return rest
	}
	return e.Value
}

// isSentAlike reports whether the record's read has value as its default for in, as it has a language.
func isSentAlike(read *spec.Operation, in *spec.Input, value jsontree.Value) bool {
	place, same := read.Input(in.Name)
	return same != nil && place == spec.InQuery && same.Default != nil && isSame(same.Default, value)
}

// isEmptyDelta reports whether v is like {"add": [], "remove": []}. A form that sends
// that for a value which its record has says what to change, and not what it is to be.
func isEmptyDelta(v jsontree.Value) bool {
	lists, _ := v.(jsontree.Object)
	return len(lists) > 1 && !slices.ContainsFunc(lists, func(m jsontree.Member) bool { return spell(m.Value) != "[]" })
}

// isAnswered reports whether any answer has key, from which a form could have filled it.
func (c *change) isAnswered(key string) bool {
	return slices.ContainsFunc(c.evidence.Calls, func(call har.Entry) bool {
		return bytes.Contains(call.Response.Body.Data, []byte(`"`+key+`"`))
	})
}

func namesOf(op *spec.Operation) draft.InputNames {
	names := draft.InputNames{}
	for _, in := range op.Inputs() {
		names[in.Name] = true
	}
	return names
}

// argsOfRead finds, for each input of the record's read, the input of the change that had its value.
// That includes a parent for which the read has a default.
func (c *change) argsOfRead(read *spec.Operation) []spec.Pair {
	var args []spec.Pair
	taken := map[string]bool{}
	for ownPlace, own := range read.Inputs() {
		value, isID := c.kind.ids.Get(own.Name)
		if !isID {
			value = own.Default
		}
		for _, sent := range c.values {
			place, in := c.op.Input(sent.Key)
			mayBeID := place == spec.InPath || namesID(in.WireName())
			isParent := place == spec.InPath && ownPlace == spec.InPath || in.WireName() == own.WireName()
			if mayBeID && (isID || isParent) && value != nil && !taken[in.Name] && isSame(sent.Value, value) {
				taken[in.Name], in.Required, in.Desc = true, isID, own.Desc
				if !isID {
					in.Default = typed(in, value)
				}
				args = append(args, spec.Pair{Name: own.Name, Value: "{{" + in.Name + "}}"})
				break
			}
		}
	}
	return args
}

func (c *change) identifies(current *spec.Current, in *spec.Input) bool {
	return slices.ContainsFunc(current.Args, func(arg spec.Pair) bool { return arg.Value == "{{"+in.Name+"}}" })
}

// findRecord finds the inputs of the change in the part of present that has most of them.
func (c *change) findRecord(present jsontree.Value) record.Found {
	const depth = 3
	if c.op.Body.JSON == nil { // a form's texts may stand for values of any type
		for i := range *fieldsOf(c.op) {
			(*fieldsOf(c.op))[i].Type = spec.Any
		}
	}
	var best record.Found
	for _, at := range objectsIn(present, depth) {
		part, _ := jsontree.Find(present, at)
		if found := record.Find(part, c.op); len(found.Values) > len(best.Values) {
			best = record.Found{At: at + found.At}
			for _, value := range found.Values {
				best.Values = append(best.Values, spec.Pair{Name: value.Name, Value: at + value.Value})
			}
		}
	}
	return best
}

// carry lets the caller leave in out, since it has a present value.
func (c *change) carry(in *spec.Input, present jsontree.Value) {
	in.Required = false
	if in.Ticked != "" {
		in.Type = spec.Bool
	} else if c.op.Body.JSON == nil {
		in.Type = inputFor(in.WireName(), present).Type
	} else if present == nil {
		in.Nullable = true
	}
}

func valueAt(data jsontree.Value, pointer string) jsontree.Value {
	if slices.Contains(jsontree.Split(pointer), "*") {
		return append(jsontree.Array{}, jsontree.FindAll(data, pointer)...)
	}
	value, _ := jsontree.Find(data, pointer)
	return value
}

// isAsRead is [isAsSent], also for a list of related records that the form sends with
// more of their fields. They must have a list of their own, or those may be the record's.
func (c *change) isAsRead(sent, present jsontree.Value) bool {
	if isAsSent(present, sent) || spell(sent) == spell(present)+"T00:00:00.000Z" { // a script's Date for a day
		return true
	}
	if tick, isTick := sent.(jsontree.Bool); isTick && c.op.Body.JSON == nil {
		return spec.IsTicked(present) == bool(tick)
	}
	ids := idsIn(sent)
	isUnrelated := func(id jsontree.Value) bool { return !c.isListedElsewhere(id) }
	return len(ids) > 0 && isSame(ids, idsIn(present)) && !slices.ContainsFunc(ids, isUnrelated)
}

func idsIn(records jsontree.Value) jsontree.Array { return jsontree.FindAll(records, "/*/id") }

// isListedElsewhere reports whether id is that of a record in another list than the form's.
func (c *change) isListedElsewhere(id jsontree.Value) bool {
	isUnique := jsontree.Kind(id) == "string" && !route.IsNumber(spell(id)) // any list may have a number
	return isUnique && slices.ContainsFunc(c.evidence.Lists, func(l List) bool {
		return l.Key() != c.form.List.Key() && slices.Contains(idsIn(l.Records), id)
	})
}

// isAsSent reports whether a form sent a present value as it is. A form shows a
// missing text as an empty one, and a field its line breaks in one way.
func isAsSent(present, sent jsontree.Value) bool {
	plain := func(v jsontree.Value) string { return strings.Join(strings.Fields(spell(sortedKeys(v))), "") }
	return plain(present) == plain(sent) || isEmpty(present) && isEmpty(sent)
}

func sortedKeys(v jsontree.Value) jsontree.Value {
	v = jsontree.Map(v, func(_ string, child jsontree.Value) jsontree.Value { return sortedKeys(child) })
	if object, ok := v.(jsontree.Object); ok {
		slices.SortFunc(object, func(a, b jsontree.Member) int { return strings.Compare(a.Key, b.Key) })
	}
	return v
}

var isStampWord = text.Set(`updated modified`)

// isStamp reports whether in says when the record was changed, which a form sets anew.
func isStamp(in *spec.Input) bool { return isStampWord(text.Words(in.WireName())...) }

func isBirthStamp(key string) bool { return slices.Contains(text.Words(key), "created") }

// shapesAnswer knows the keys of a query that only say what the answer is to hold.
var shapesAnswer = text.Set(`depth embed expand fields formats include populate select`)

func isSwitch(v jsontree.Value) bool {
	return spell(v) == "true" || spell(v) == "false" || spell(v) == ""
}

// onlyPlaceOf returns the pointer to the one member of data, or of an object in it, that is text.
func onlyPlaceOf(data jsontree.Value, text string) string {
	var pointers []string
	var look func(v jsontree.Value, at string)
	look = func(v jsontree.Value, at string) {
		if s, ok := v.(jsontree.String); ok && string(s) == text && text != "" {
			pointers = append(pointers, at)
		}
		object, _ := v.(jsontree.Object)
		for _, m := range object {
			look(m.Value, jsontree.Join(at, m.Key))
		}
	}
	if look(data, ""); len(pointers) != 1 {
		return ""
	}
	return pointers[0]
}
