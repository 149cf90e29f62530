package extract

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/css"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// maxBodyValue is the longest answer that the source "body" takes whole.
const maxBodyValue = 4096

// Value returns the one value that source names, for a preflight step or a page
// marker. An empty value is a miss. r, which may be nil, says where the JSON is.
//
//	css:<selector>  css:<selector>@<attribute>
//	json:/<pointer>  /<pointer>  ssr:<payload>#/<pointer>
//	header:<name>  header:link (the rel=next target)  text:<part>  body
func (a *Answer) Value(r *spec.Response, source string) (string, bool) {
	var value jsontree.Value
	if strings.HasPrefix(source, "/") {
		source = "json:" + source
	}
	switch kind, rest, _ := strings.Cut(source, ":"); kind {
	case "css":
		selector, attribute := css.SplitAttribute(rest)
		if p, doc := a.pageReader(); doc != nil {
			value = p.field(doc, spec.HTMLField{Selector: selector, Attribute: attribute})
		}
	case "json":
		whole, _ := a.whole(r)
		value, _ = jsontree.Find(whole, rest)
	case "ssr":
		name, pointer, _ := strings.Cut(rest, "#")
		whole, _ := a.Payload(name)
		value, _ = jsontree.Find(whole, pointer)
	case "text":
		part, _ := PartOfText(string(a.body), rest)
		value = jsontree.String(part)
	case "header":
		value = jsontree.String(a.headerValue(strings.TrimSpace(rest)))
	case "body":
		if len(a.body) <= maxBodyValue {
			value = jsontree.String(bytes.TrimSpace(page.Decode(a.body, a.header.Get("Content-Type"))))
		}
	}
	if isBlank(value) {
		return "", false
	}
	return jsontree.Text(value), true
}

func (a *Answer) headerValue(name string) string {
	if !strings.EqualFold(name, "link") {
		return a.header.Get(name)
	}
	for _, link := range a.Links() {
		if slices.Contains(link.Rel, "next") {
			return link.URL.String()
		}
	}
	return ""
}

// ReasonDeclared is the reason of a failure that the definition has put in words.
const ReasonDeclared = "declared"

const maxRuleMessage = 200

// Failure returns the error of the first fails_when rule of r that the answer
// matches, or nil. r may be nil.
func (a *Answer) Failure(r *spec.Response) error {
	if r == nil {
		return nil
	}
	for _, rule := range r.FailsWhen {
		if rule.HTTP == 0 && a.matches(r, rule) {
			return failure(rule)
		}
	}
	return nil
}

// Refusal returns the error of r's fails_when rule for an HTTP status, or nil. r may be nil.
func Refusal(r *spec.Response, status int) *types.Error {
	if r == nil {
		return nil
	}
	for _, rule := range r.FailsWhen {
		if rule.HTTP == status {
			return failure(rule)
		}
	}
	return nil
}

func failure(rule spec.FailureRule) *types.Error {
	message := "the site reported a failure at " + cmp.Or(rule.Pointer, rule.Selector, rule.Header)
	if strings.Contains(rule.Selector, ",") { // a list of the places where errors usually are tells nothing
		message = "the site's page shows an error"
	}
	if rule.HTTP != 0 {
		message = fmt.Sprintf("the site answered HTTP %d", rule.HTTP)
	}
	message = cmp.Or(text.Line(rule.Message, maxRuleMessage), message)
	err := types.Errorf(cmp.Or(rule.Status, types.SiteRejected), "%s", message)
	switch {
	case rule.Status == types.RequestFailed:
		return err.Fix("try again later")
	case rule.Message != "":
		err.Reason = ReasonDeclared
		return err.Fix("correct the inputs")
	}
	return err.Fix("check the inputs and the sign-in")
}

func (a *Answer) matches(r *spec.Response, rule spec.FailureRule) bool {
	var found []jsontree.Value
	switch {
	case rule.Header != "":
		found = jsontree.Strings(a.header.Values(rule.Header))
	case rule.Selector != "":
		if !a.IsHTML() {
			return false
		}
		p, doc := a.pageReader()
		if doc == nil {
			return false
		}
		if rule.Equals == nil && rule.NotEquals == nil {
			return p.shows(doc, rule.Selector, "")
		}
		found, _ = p.field(doc, spec.HTMLField{Selector: rule.Selector, List: true}).(jsontree.Array)
	default:
		whole, err := a.whole(r)
		if err != nil {
			return false // an answer that cannot be read reports nothing, not even a failure
		}
		found = jsontree.FindAll(whole, rule.Pointer)
	}
	equals := func(want jsontree.Value) bool {
		return slices.ContainsFunc(found, func(v jsontree.Value) bool { return jsontree.Text(v) == jsontree.Text(want) })
	}
	switch {
	case rule.Equals != nil:
		return equals(rule.Equals)
	case rule.NotEquals != nil:
		return !equals(rule.NotEquals)
	}
	return slices.ContainsFunc(found, func(v jsontree.Value) bool { return !isBlank(v) && jsontree.Text(v) != "false" })
}

func isBlank(v jsontree.Value) bool {
	switch v := v.(type) {
	case jsontree.String:
		return v == ""
	case jsontree.Array:
		return len(v) == 0
	case jsontree.Object:
		return len(v) == 0
	}
	return v == nil
}
