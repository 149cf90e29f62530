package draft

import (
	"net/http"
	"net/url"
	"slices"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

// UsesPage reports whether op reads a page or fills in its form.
func UsesPage(op spec.Operation) bool { return op.Format() == spec.FormatHTML || op.Form != nil }

// AddAnyPage adds open-page and send-form, if d has an action that reads a page
// or fills in its form. They sign in as that one does. front, which may be nil,
// is the page that the person gave.
func (d *Draft) AddAnyPage(front *url.URL) {
	i := slices.IndexFunc(d.Spec.Operations, UsesPage)
	if i < 0 || d.options.Include != "" {
		return
	}
	like := d.Spec.Operations[i]
	where := spec.Input{Name: spec.AddressInput, Desc: "A link's address as a page gave it; the front page if left out"}
	if base, err := address.Parse(d.Spec.BaseOf(&like)); err == nil && front != nil && address.SameOrigin(base, front) {
		where.Default = jsontree.String(front.RequestURI())
	}
	object := jsontree.Object{{Key: "type", Value: jsontree.String("object")}}
	values := spec.Input{Name: spec.ValuesInput, Type: spec.JSON, Schema: object, Desc: "The fields to set, by name"}
	open := spec.Operation{
		Name: "open-page", Desc: "Read the text, links and forms of any page; it reaches all that the account can see",
		Method: http.MethodGet, Effect: types.Read, AnyPage: spec.OpenPage,
		Query: []spec.Input{
			where, {Name: spec.FormInput, Desc: "To search, the id of one of the page's search forms"}, values,
		},
	}
	where.Desc = "The address of the page with the form"
	send := spec.Operation{
		Name: "send-form", Desc: "Fill in and send a form that open-page showed; fields left out keep their values",
		Method: http.MethodPost, Effect: types.Write, AnyPage: spec.SendForm,
		Query: []spec.Input{
			where, {Name: spec.FormInput, Required: true, Desc: "The form's id"}, values,
			{Name: spec.ButtonInput, Desc: "The button's id or label; the main one if left out"},
		},
	}
	for _, op := range []spec.Operation{open, send} {
		op.Path, op.BaseURL, op.Auth = "/", like.BaseURL, like.Auth
		if like.Response != nil && like.Response.Charset != "" {
			op.Response = &spec.Response{Charset: like.Response.Charset}
		}
		if d.Spec.Operation(op.Name) == nil {
			d.Spec.Operations = append(d.Spec.Operations, op)
		}
	}
}
