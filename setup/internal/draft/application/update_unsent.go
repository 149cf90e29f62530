package application

import (
	"net/http"
	"slices"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/screen"
	"github.com/itda-go/itda/types/spec"
)

// A rehearsal shows only what one record's form sends. An update also needs the fields that it left out.

// addUnsent gives the change the fields that its form did not send, of the record at a pointer.
func (c *change) addUnsent(current *spec.Current, present jsontree.Value, at string) {
	const fewestOfPartial = 2 // one field may be saved by a request of its own
	untouched := c.untouched(present, at)
	// A form that replaces its record may leave out what is empty.
	isBlank := func(in spec.Input) bool { return isEmpty(valueAt(present, jsontree.Join(at, in.WireName()))) }
	switch {
	case c.op.Method == http.MethodPatch:
	case len(slices.DeleteFunc(slices.Clone(untouched), isBlank)) >= fewestOfPartial && c.sentOnlyTyped(current):
		current.Partial = true
		for _, sent := range current.Values { // nothing has shown that the site can do without these
			current.Carry = append(current.Carry, sent.Name)
		}
	default:
		c.carryUnseen(current, present, at)
		if c.sendsBack(present, at) {
			current.Rest = at + "/*"
		}
		current.Replaces = c.op.Method == http.MethodPost
		return
	}
	for _, in := range untouched {
		addBeside(c.op, current.Values[0].Name, in)
		current.Values = append(current.Values, spec.Pair{Name: in.Name, Value: jsontree.Join(at, in.WireName())})
	}
}

// sentOnlyTyped reports whether the form sent none of the record's values but those that were changed.
func (c *change) sentOnlyTyped(current *spec.Current) bool {
	return !slices.ContainsFunc(current.Values, func(p spec.Pair) bool {
		sent, _ := c.values.Get(p.Name)
		return c.form.entryIn(sent) == nil
	})
}

// untouched returns inputs for the record's other fields that its form showed. Many
// forms send only what was changed, and a rehearsal changes only texts.
func (c *change) untouched(present jsontree.Value, at string) (inputs []spec.Input) {
	if c.op.Body.JSON == nil {
		return nil
	}
	found, _ := jsontree.Find(present, at)
	members, _ := found.(jsontree.Object)
	names := namesOf(c.op)
	for _, m := range members {
		in := inputFor(m.Key, m.Value)
		isSent := slices.ContainsFunc(c.op.Body.JSON, func(in spec.Input) bool { return in.WireName() == m.Key })
		isShown := slices.ContainsFunc(c.form.Controls, func(shown screen.Control) bool {
			return !shown.InMenu && (isCalled(m.Key, shown.Label) || isCalled(m.Key, shown.Name))
		})
		named := names.Input(m.Key)
		in.Name, in.Wire = named.Name, named.Wire
		isSites := isOwnID(&in) || isStamp(&in) || isBirthStamp(m.Key)
		// A related record is read whole, and written in a way that only the form knows.
		if isShown && !isSent && !isSites && in.Type != spec.JSON && !redact.IsSecretName(m.Key) {
			inputs = append(inputs, in)
		}
	}
	return inputs
}

// sendsBack reports whether the form sent every member of the record at a pointer. It
// would then send those of any other record too, whatever they are.
func (c *change) sendsBack(present jsontree.Value, at string) bool {
	found, _ := jsontree.Find(present, at)
	members, _ := found.(jsontree.Object)
	isUnsent := func(m jsontree.Member) bool {
		return !slices.ContainsFunc(c.op.Body.JSON, func(in spec.Input) bool { return in.WireName() == m.Key })
	}
	return c.op.Body.JSON != nil && c.op.Body.JSONTemplate == nil && !slices.ContainsFunc(members, isUnsent)
}

// carryUnseen has the change also carry the fields that other records have, and the
// opened one lacks. Its form may have left them out for that reason alone.
func (c *change) carryUnseen(current *spec.Current, present jsontree.Value, at string) {
	const fewestOfWhole = 3 // a form that sends fewer fields sets only those
	if len(current.Values) < fewestOfWhole || c.op.Body.JSONTemplate != nil {
		return
	}
	own, _ := jsontree.Find(present, at)
	names := namesOf(c.op)
	for _, other := range c.form.List.Records {
		fields, _ := other.(jsontree.Object)
		for _, m := range fields {
			isSent := slices.ContainsFunc(*fieldsOf(c.op), func(in spec.Input) bool { return in.WireName() == m.Key })
			listed, _ := jsontree.Child(c.form.Record.fields(), m.Key)
			value, _ := jsontree.Child(own, m.Key)
			if isSent || m.Value == nil || listed != nil || value != nil || redact.IsSecretName(m.Key) {
				continue
			}
			in, named := inputFor(m.Key, m.Value), names.Input(m.Key)
			in.Name, in.Wire = named.Name, named.Wire
			*fieldsOf(c.op) = append(*fieldsOf(c.op), in)
			current.Values = append(current.Values, spec.Pair{Name: in.Name, Value: jsontree.Join(at, m.Key)})
		}
	}
}
