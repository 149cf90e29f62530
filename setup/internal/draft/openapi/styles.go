package openapi

import (
	"cmp"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

// A slot is where a value is sent: its place, as the document calls it, and its name.
type slot struct{ in, name string }

const inForm = "formData"

// swaggerJoins returns what stands between the items of each list, which the
// conversion to OpenAPI 3 forgets.
func swaggerJoins(parameters jsontree.Array) map[slot]string {
	separators := map[string]string{"csv": ",", "ssv": " ", "tsv": "\t", "pipes": "|"}
	joins := map[slot]string{}
	for _, p := range parameters {
		field := func(key string) string {
			value, _ := jsontree.Child(p, key)
			return jsontree.Text(value)
		}
		unstated := "csv"
		if strings.HasSuffix(field("name"), "[]") { // such a name is made to be repeated
			unstated = "multi"
		}
		joins[slot{field("in"), field("name")}] = separators[cmp.Or(field("collectionFormat"), unstated)]
	}
	return joins
}

// join says how the list in is sent at a slot that has the given style.
func (a *action) join(in *spec.Input, at slot, style string, explode *bool) {
	explodes := explode != nil && *explode || explode == nil && !strings.HasSuffix(style, "Delimited")
	switch {
	case !in.List:
	case a.swagger:
		in.Join = a.written.joins[at]
	case !explodes:
		in.Join = cmp.Or(map[string]string{"spaceDelimited": " ", "pipeDelimited": "|"}[style], ",")
	}
}

// styleInPath returns the text ahead of the path's input in, and says how its items are joined.
func (a *action) styleInPath(in *spec.Input, p *openapi3.Parameter) (prefix string) {
	if join := a.written.joins[slot{p.In, p.Name}]; in.List && join != "," { // a comma is what a path has anyway
		in.Join = join
	}
	if p.Style != "label" && p.Style != "matrix" {
		return ""
	}
	explodes := in.List && p.Explode != nil && *p.Explode
	switch {
	case in.Type == spec.JSON:
		a.omitted.Add(p.Name, true, "a path cannot hold an object in the style "+p.Style)
	case explodes && p.Style == "label":
		in.Join = "."
	case explodes:
		in.List = false
		a.draft.Notef("%s takes one %s, since itda does not repeat a name in a path.", a.endpoint, p.Name)
	}
	if p.Style == "label" {
		return "."
	}
	return ";" + p.Name + "="
}

// joinFields says how each list among the fields of form, which may be nil, is sent.
func (a *action) joinFields(fields []spec.Input, form *openapi3.MediaType) {
	encodings := cmp.Or(form, &openapi3.MediaType{}).Encoding
	for i := range fields {
		name := fields[i].WireName()
		encoding := cmp.Or(encodings[name], &openapi3.Encoding{})
		a.join(&fields[i], slot{inForm, name}, encoding.Style, encoding.Explode)
	}
}
