package policy

import (
	"fmt"
	"mime"
	"slices"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/css"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const (
	maxChecks     = 30
	maxHTMLFields = 40
	maxHTMLLists  = 5
	maxRecords    = 1000
	maxMediaTypes = 20
	maxFileBytes  = 1 << 30
	minJSONBytes  = 1 << 20
	maxJSONBytes  = 64 << 20
)

func (c checker) response(op *spec.Operation) {
	r := op.Response
	isJSON := op.Format() == "" || r.Format == spec.FormatJSON || r.Format == spec.FormatHTML && r.SSRJSON != ""
	if op.Model != "" && c.spec.Model(op.Model) == nil {
		var names []string
		for _, model := range c.spec.Models {
			names = append(names, model.Name)
		}
		c.fail("model", "there is no model %q%s", op.Model, text.DidYouMean(op.Model, names))
	}
	c.require(op.Model == "" || isJSON, "model", "needs a JSON answer")
	if r == nil {
		return
	}
	c = c.below("response")
	isHTML, isFile := r.Format == spec.FormatHTML, r.Format == spec.FormatFile
	c.require(isJSON || r.RequiredPointers == nil && r.ExtractPointer == "" && r.StripPrefix == "", "format",
		"pointers and strip_prefix need format json, or html with ssr_json")
	c.require(isHTML || r.HTML == nil && r.RequiredHTMLFields == nil && r.SSRJSON == "", "format",
		"html, required_html_fields and ssr_json need format html")
	c.require(isFile || r.MediaTypes == nil && !r.AllowEmpty, "format", "media_types and allow_empty need format file")
	if !isFile && r.MaxBytes != 0 {
		readsJSON := r.Format == spec.FormatJSON && op.Effect == types.Read
		c.require(readsJSON, "format", "max_bytes is for a read of format file or json")
		c.require(minJSONBytes <= r.MaxBytes && r.MaxBytes <= maxJSONBytes, "max_bytes",
			"must be between %d and %d (1 to 64 MiB)", minJSONBytes, maxJSONBytes)
	}
	c.require(r.HTML == nil || r.SSRJSON == "", "ssr_json", "cannot go with html")
	c.require(!r.Redirects || op.Effect != types.Read, "redirects", "is for a change")
	c.require(len(r.RequiredPointers) <= maxChecks, "required_pointers", "has more than %d", maxChecks)
	c.require(len(r.RequiredHTMLFields) <= maxChecks, "required_html_fields", "has more than %d", maxChecks)
	c.require(len(r.FailsWhen) <= maxChecks, "fails_when", "has more than %d", maxChecks)
	c.charset(r.Charset)
	c.pointer("extract_pointer", r.ExtractPointer)
	for i, pointer := range r.RequiredPointers {
		c.pointer(fmt.Sprintf("required_pointers[%d]", i), pointer)
	}
	for i, check := range r.RequiredHTMLFields {
		c.item("required_html_fields", i).selector("selector", check.Selector)
	}
	for i, rule := range r.FailsWhen {
		c.item("fails_when", i).failureRule(rule)
	}
	if r.HTML != nil {
		c.below("html").html(r.HTML)
	}
	if isFile {
		c.require(op.Effect == types.Read, "format", "only a read saves a file")
		c.file(r)
	}
}

func (c checker) failureRule(rule spec.FailureRule) {
	subjects := slices.DeleteFunc([]string{rule.Pointer, rule.Selector, rule.Header}, func(s string) bool { return s == "" })
	if rule.HTTP == 0 {
		c.require(len(subjects) == 1, "", "must have one of pointer, selector, header and http")
	} else {
		c.require(rule.HTTP/100 == 4, "http", "must be a status from 400 to 499")
		standsAlone := len(subjects) == 0 && rule.Equals == nil && rule.NotEquals == nil
		c.require(standsAlone, "http", "goes only with status and message")
	}
	c.require(rule.Equals == nil || rule.NotEquals == nil, "", "cannot have both equals and not_equals")
	c.pointer("pointer", rule.Pointer)
	c.selector("selector", rule.Selector)
}

func (c checker) html(h *spec.HTML) {
	c.selector("items", h.Items)
	c.selector("empty", h.Empty)
	c.selector("total", h.Total)
	c.require(0 <= h.Limit && h.Limit <= maxRecords, "limit", "must be between 1 and %d", maxRecords)
	count := len(h.Fields) + len(h.Page)
	c.require(0 < count && count <= maxHTMLFields, "fields",
		"fields and page together must have between 1 and %d entries", maxHTMLFields)
	c.below("fields").htmlFields(h.Fields)
	c.below("page").htmlFields(h.Page)
	c.require(len(h.Lists) <= maxHTMLLists, "lists", "has more than %d", maxHTMLLists)
	for i, list := range h.Lists {
		c.item("lists", i).htmlList(list)
	}
}

func (c checker) htmlList(list spec.HTMLList) {
	c.require(list.Name != "items", "name", "items is the name of the page's own records")
	c.selector("items", list.Items)
	c.require(len(list.Fields) <= maxHTMLFields, "fields", "has more than %d entries", maxHTMLFields)
	c.below("fields").htmlFields(list.Fields)
}

func (c checker) htmlFields(fields []spec.HTMLField) {
	for _, f := range fields {
		c.require(!redact.IsCredentialName(f.Name), f.Name, "is named like a credential, and those never reach an agent")
		c.require(f.Sibling >= 0, f.Name+".sibling", "must not be negative")
		c.selector(f.Name+".selector", f.Selector)
		c.require(f.Column >= 0, f.Name+".column", "must be 1 or more")
		c.require(f.Heading == "" || f.Column > 0, f.Name+".heading", "needs the column in which it is expected")
		c.require(!f.Markdown || f.Attribute == "", f.Name+".markdown", "cannot go with attribute")
		c.require(f.Label == "" || f.Selector != "", f.Name+".label", "needs a selector for the label")
		c.require(f.Control == "" || f.Selector != "", f.Name+".control", "needs a selector for the form")
		c.require(f.Part == "" || len(spec.PathPlaceholders(f.Part)) == 1, f.Name+".part",
			"must be an address with one placeholder, such as /notes/{id}")
	}
}

func (c checker) file(r *spec.Response) {
	c.require(0 < len(r.MediaTypes) && len(r.MediaTypes) <= maxMediaTypes, "media_types",
		"must list between 1 and %d types", maxMediaTypes)
	for _, declared := range r.MediaTypes {
		mediaType, _, err := mime.ParseMediaType(declared)
		c.require(err == nil && strings.Contains(mediaType, "/"), "media_types",
			"%q is not a media type such as application/pdf or image/*", declared)
	}
	c.require(0 <= r.MaxBytes && r.MaxBytes <= maxFileBytes, "max_bytes",
		"must be between 1 and %d (1 GiB)", maxFileBytes)
}

func (c checker) pointer(field, pointer string) {
	c.require(jsontree.IsPointer(pointer), field, "%q is not a JSON Pointer such as /items/0/id", pointer)
}

func (c checker) selector(field, selector string) {
	if selector != "" {
		_, err := css.Compile(selector)
		c.require(err == nil, field, "%v", err)
	}
}

// source checks where a value comes from; kinds are those allowed in field.
func (c checker) source(field, source string, kinds ...string) {
	kind, rest, _ := strings.Cut(source, ":")
	if strings.HasPrefix(source, "/") {
		kind, rest = "pointer", source
	}
	if !c.require(slices.Contains(kinds, kind) && (rest == "") == (kind == "body"), field, "%q is not a source of one of these kinds: %s", source, strings.Join(kinds, ", ")) {
		return
	}
	switch kind {
	case "css":
		selector, _ := css.SplitAttribute(rest)
		c.selector(field, selector)
	case "json", "pointer":
		c.pointer(field, rest)
	case "text":
		c.part(field, rest)
	case "ssr":
		_, pointer, found := strings.Cut(rest, "#")
		c.require(found, field, "must be ssr:<payload>#/<pointer>")
		c.pointer(field, pointer)
	}
}

// part checks a template that says where a text has a value.
func (c checker) part(field, template string) {
	isTemplate := strings.Index(template, "{") > 0 && len(spec.PathPlaceholders(template)) == 1
	c.require(isTemplate, field, "needs a text and then one placeholder, as in notes/{id}")
}
