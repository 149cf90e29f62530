package application

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

// Some APIs make a record by a PUT to the name that it is to have. That would replace
// one of the same name, so the change reads its address first, and the review shows what is there.

// isCreateByName reports whether req is such a PUT, to where the kind's records are read.
func (c *change) isCreateByName(req har.Request) bool {
	get := c.Spec.Operation(c.kind.get)
	if c.form.Record != nil || req.Method != http.MethodPut || get == nil || !strings.HasSuffix(get.Path, "}") {
		return false
	}
	sent := List{request: req}.segments()
	isNamed := c.form.entryIn(jsontree.String(sent[len(sent)-1])) != nil
	return isNamed && spec.PathLiterals(get.Path) == spec.PathLiterals(c.op.Path) && len(get.Params) == len(c.op.Params)
}

// settleName takes the address of the record's read, and has the body repeat what that says.
func (c *change) settleName() error {
	op, get := c.op, c.Spec.Operation(c.kind.get)
	if _, other := op.Input("id"); other != nil && !slices.ContainsFunc(op.Params, func(in spec.Input) bool { return in.Name == "id" }) {
		return errors.New("its body has an id besides the name in its address")
	}
	op.Current = &spec.Current{Read: get.Name, Title: draft.TitleIn(c.form.List.Records[0], "")}
	places := slices.Clone(get.Params)
	places[len(places)-1] = spec.Input{Name: "id", Required: true, Desc: "A name that no " + c.kind.one + " has yet"}
	for i, place := range places {
		op.Current.Args = append(op.Current.Args, spec.Pair{Name: get.Params[i].Name, Value: string(placeholderOf(place))})
		sent, _ := c.values.Get(op.Params[i].Name)
		for j, in := range *fieldsOf(op) {
			isByChance := route.IsNumber(spell(sent)) && !namesID(in.WireName())
			if value, _ := c.values.Get(in.Name); isSame(value, sent) && !isByChance {
				(*fieldsOf(op))[j] = spec.Input{Name: in.Name, Wire: in.Wire, Const: placeholderOf(place)}
			}
		}
	}
	op.Path, op.Params = get.Path[:strings.LastIndex(get.Path, "{")]+"{id}", places
	return nil
}
