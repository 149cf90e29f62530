package spec

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
)

// The values of an [Operation]'s AnyPage.
const (
	OpenPage = "open"
	SendForm = "send"
)

// The inputs of an action with AnyPage.
const (
	AddressInput = "address"
	FormInput    = "form"
	ValuesInput  = "values"
	ButtonInput  = "button"
)

// Named returns the value of the input called name, or nil.
func (v Values) Named(name string) jsontree.Value {
	if _, in := v.Op.Input(name); in != nil {
		return v.Of(in)
	}
	return nil
}

// PageAddress returns the page that an action with AnyPage is asked for. It is on
// the action's own origin.
func (s *Spec) PageAddress(v Values) (*url.URL, error) {
	front, err := v.address(s.BaseOf(v.Op), v.Op.Path)
	if err != nil {
		return nil, err
	}
	written := cmp.Or(strings.TrimSpace(jsontree.Text(v.Named(AddressInput))), front.Path)
	resolved, err := front.Parse(written)
	if err != nil || !IsSafePath(resolved.EscapedPath()) {
		return nil, types.Errorf(types.BadURL, "the address cannot be read").
			Fix("give it as a page showed it, or a path such as /")
	}
	u, err := address.Parse(resolved.String())
	if err != nil {
		return nil, err
	}
	if !address.SameOrigin(u, front) {
		return nil, types.Errorf(types.UnsafeTarget, "%s opens only pages of %s", v.Op.Name, address.Origin(front)).
			Fix("give an address on that origin")
	}
	u.Path = cmp.Or(u.Path, "/")
	u.RawQuery = escapeLiteral(withoutHidden(u.RawQuery))
	return u, nil
}

// withoutHidden drops the values that itda hid when it showed a link. A session
// among them is added again by its credential.
func withoutHidden(query string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool {
		plain, _ := url.QueryUnescape(pair)
		return strings.HasSuffix(plain, "="+redact.Private)
	}), "&")
}
