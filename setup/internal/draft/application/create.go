package application

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// maxDefaults is how many bytes a blank form may send besides what is typed. More
// than that is likely the site's data.
const maxDefaults = 2048

// settleCreate requires what the form does, and sends the rest as the blank form would.
func (c *change) settleCreate() error {
	op := c.op
	copied := 0
	picks, isSure := c.pickedInputs()
	for place, in := range op.Inputs() {
		value, isSent := c.values.Get(in.Name)
		entry := c.form.entryIn(value)
		pick, isPicked := picks[in.Name]
		switch {
		case place == spec.InPath || in.Preset() != nil:
		case c.isRecordsID(in) && entry == nil && (spell(value) == "" || spell(value) == "0"): // with an id, it would overwrite that record
			*in = spec.Input{Name: in.Name, Wire: in.Wire, Const: value}
		case !isSent || value == nil:
			in.Required = false
			c.typeAsListed(in)
		case entry == nil && !isPicked && holdsKeys(value):
			in.Required = false
		case isPicked:
			in.Required, in.Desc = true, c.describePick(pick, value)
		case entry != nil:
			describe(in, entry)
			in.Required = entry.Required || entry.ID == c.form.Entries[0].ID
			if !in.Required && entry.Value != "" && in.Type == "" && !in.List {
				in.Default = jsontree.String(entry.Value)
			}
		case c.isMadeAnew(in, value):
			in.Required, in.Desc = true, "New for each record, like "+text.Line(spell(value), maxExample)
		case !isSure && !isEmpty(value): // it may be what was picked, which is nobody's default
			in.Required, in.Desc = true, "Such as "+text.Line(spell(value), maxExample)
		default:
			in.Default, in.Required = typed(in, value), false
			copied += len(spell(value))
		}
	}
	c.dropNullID()
	if copied > maxDefaults || c.holdsOtherRecords() {
		return errors.New("it saves much more than the new record")
	}
	if c.isOfKind() {
		c.kind.create = op.Name
	}
	return nil
}

func (c *change) isRecordsID(in *spec.Input) bool {
	return isOwnID(in) || draft.ID(in.WireName()) == c.kind.one+"-id"
}

// dropNullID takes out an id that the New form has sent as null, or not at all.
func (c *change) dropNullID() {
	fields := fieldsOf(c.op)
	*fields = slices.DeleteFunc(*fields, func(in spec.Input) bool {
		if value, _ := c.values.Get(in.Name); !c.isRecordsID(&in) || value != nil || in.Preset() != nil {
			return false
		}
		c.op.Body.JSONTemplate = withoutMember(c.op.Body.JSONTemplate, placeholderOf(in))
		return true
	})
}

// withoutMember returns template less the member that is placeholder, at any depth.
func withoutMember(template, placeholder jsontree.Value) jsontree.Value {
	template = jsontree.Map(template, func(_ string, child jsontree.Value) jsontree.Value { return withoutMember(child, placeholder) })
	if object, isObject := template.(jsontree.Object); isObject {
		return slices.DeleteFunc(object, func(m jsontree.Member) bool { return isSame(m.Value, placeholder) })
	}
	return template
}

// typeAsListed gives in, which the blank form left empty, the type that it has in the listed records.
func (c *change) typeAsListed(in *spec.Input) {
	for _, record := range c.form.List.Records {
		value, _ := jsontree.Child(record, in.WireName())
		// A related record is read whole, and written in a way that only the form knows.
		if listed := inputFor(in.WireName(), value); in.Type == spec.Any && listed.Type != spec.JSON {
			in.Type, in.List = listed.Type, listed.List
		}
	}
}

// holdsKeys reports whether v is a list or an object with a part that looks like a
// secret, as the ids of related records may. No definition may keep that.
func holdsKeys(v jsontree.Value) bool {
	return jsontree.Kind(v) != "string" && slices.ContainsFunc(textsIn(v), redact.LooksSecret)
}

// isMadeAnew reports whether the application made value up for this record. As a
// default, it would have a second record replace the first.
func (c *change) isMadeAnew(in *spec.Input, value jsontree.Value) bool {
	if isEmpty(value) {
		return false
	}
	isFromSite := slices.ContainsFunc(c.evidence.Calls, func(call har.Entry) bool {
		return bytes.Contains(call.Response.Body.Data, []byte(spell(value)))
	})
	isScalar := jsontree.Kind(value) == "string" || jsontree.Kind(value) == "number"
	looksLikeID := jsontree.Kind(value) == "string" && route.IsID(spell(value))
	return isOwnID(in) || isScalar && isTime(value) || looksLikeID && !isFromSite
}

func (c *change) holdsOtherRecords() bool {
	texts := textsIn(c.values)
	held := 0
	for _, record := range c.form.List.Records {
		if title := titleIn(record); title != "" && slices.Contains(texts, title) {
			held++
		}
	}
	return held >= min(len(c.form.List.Records), 2)
}

// pickedInputs returns the input that each pick filled. isSure is false if one's is not known.
func (c *change) pickedInputs() (picks map[string]Entry, isSure bool) {
	picks, isSure = map[string]Entry{}, true
	for _, pick := range c.form.Picks {
		i := slices.IndexFunc(c.values, func(m jsontree.Member) bool {
			_, in := c.op.Input(m.Key)
			return !isEmpty(m.Value) && (isCalled(in.WireName(), pick.Name) || isCalled(in.WireName(), pick.Label))
		})
		if i < 0 {
			i = slices.IndexFunc(c.values, func(m jsontree.Member) bool { return strings.EqualFold(spell(m.Value), pick.Text) })
		}
		if isSure = isSure && i >= 0; i >= 0 {
			picks[c.values[i].Key] = pick
		}
	}
	return picks, isSure
}

// isCalled reports whether label is that of the field key, as "Customer *" is of customer_id.
func isCalled(key, label string) bool {
	stem := func(s string) string { return strings.TrimSuffix(draft.ID(s), "-id") }
	return stem(key) != "" && stem(key) == stem(label)
}

// describePick says what an input takes that was sent value for pick.
func (c *change) describePick(pick Entry, value jsontree.Value) string {
	if key := keyOf(c.evidence.names[pick.Text], value); key != "" && spell(value) != pick.Text {
		return idDesc(key, strings.ToLower(strings.Trim(pick.Label, " *:\u2009")))
	}
	if !strings.EqualFold(spell(value), pick.Text) {
		return text.Line(fmt.Sprintf("Such as %s, for %s", spell(value), pick.Text), maxExample)
	}
	// The site spells the other options as it does this one.
	var values []string
	for _, option := range pick.Options {
		switch spell(value) {
		case pick.Text:
			values = append(values, option.Label)
		case strings.ToLower(pick.Text):
			values = append(values, strings.ToLower(option.Label))
		}
	}
	return text.Line("Such as "+cmp.Or(strings.Join(values, ", "), spell(value)), maxExample)
}

// isOfKind reports whether the form makes a record of its list. A page may have a New for something else too.
func (c *change) isOfKind() bool {
	list := c.Spec.Operation(c.kind.list)
	if isGraphQL(c.op) { // all have one address
		return c.kind.one != "" && strings.HasSuffix(c.op.Name, c.kind.one)
	}
	isNamed := c.kind.one != "" && strings.Contains(draft.ID(c.op.Path), c.kind.one)
	isBeside := strings.HasPrefix(c.op.Path, list.Path) || path.Dir(c.op.Path) == path.Dir(list.Path) && !route.NamesMany(path.Base(c.op.Path))
	return isNamed || isBeside || path.Dir(list.Path) == c.op.Path && draft.SaysRead(path.Base(list.Path))
}

// lendFields gives create, as optional inputs, the further fields of update. A blank
// form sends only what was filled in, and a record's form all that it has.
func lendFields(create, update *spec.Operation, of List) {
	if create == nil || update == nil {
		return
	}
	ours, theirs := fieldsOf(create), *fieldsOf(update)
	has := func(fields []spec.Input, name string) bool {
		return slices.ContainsFunc(fields, func(in spec.Input) bool { return in.Name == name })
	}
	shared := slices.IndexFunc(*ours, func(in spec.Input) bool { return in.Preset() == nil && has(theirs, in.Name) })
	if shared < 0 || slices.ContainsFunc(*ours, func(in spec.Input) bool { return in.Required && !has(theirs, in.Name) }) {
		return // it is another form
	}
	anchor := (*ours)[shared].Name
	listed := of.fields()
	for _, in := range theirs {
		_, isOfRecord := update.Current.Pointer(in.Name)
		_, own := create.Input(in.Name)
		in.Required, in.Nullable = false, false
		switch {
		case !isOfRecord && !listed[in.WireName()] || isOwnID(&in) || isStamp(&in) || isBirthStamp(in.WireName()):
		case !areSiblings(update, anchor, in.Name):
		case own == nil:
			addBeside(create, anchor, in)
		case in.List && !own.List && spell(own.Default) == "": // a blank form cannot show that it takes several
			*own = in
		}
	}
}
