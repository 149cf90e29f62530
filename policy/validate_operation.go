package policy

import (
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const (
	maxSteps  = 4
	maxInputs = 1000
)

func (c checker) operation(op *spec.Operation) {
	c.id("name", op.Name)
	c.require(!strings.ContainsAny(op.Desc, "\r\n"), "desc", "must be one line")
	c.baseURL("base_url", op.BaseURL)
	if op.Path != "" && c.path("path", op.Path) {
		c.references("path", op, spec.PathPlaceholders(op.Path), op.Preflight)
	}
	for _, h := range op.Headers {
		c.header("headers."+h.Name, h.Name, h.Value)
		c.references("headers."+h.Name, op, spec.Placeholders(h.Value), op.Preflight)
	}
	c.destination(op)
	c.inputs(op)
	if op.Body != nil {
		c.below("body").body(op)
	}
	isRead := ClassifyAction(op).Effect == types.Read
	c.require(len(op.Preflight) <= maxSteps, "preflight", "has more than %d steps", maxSteps)
	for i := range op.Preflight {
		c.item("preflight", i).step(op, i, isRead)
	}
	c.response(op)
	if op.AnyPage != "" {
		c.below("any_page").anyPage(op)
	}
	if op.Pagination != nil && c.require(op.Effect == types.Read, "pagination", "only a read turns pages") {
		c.below("pagination").pagination(op)
	}
	if op.Confirm != nil && c.require(!isRead, "confirm", "is for a change") {
		c.below("confirm").confirm(op)
	}
	if op.Form != nil && c.require(!isRead, "form", "is for a change") {
		c.below("form").form(op)
	}
	if op.Current != nil && c.require(!isRead, "current", "is for a change") {
		c.below("current").current(op)
	}
}

// destination checks that op's credential and file stay where they belong.
func (c checker) destination(op *spec.Operation) {
	var names []string
	for _, a := range c.spec.Auth {
		names = append(names, a.Name)
	}
	if op.Auth != "" && !slices.Contains(names, op.Auth) {
		c.fail("auth", "there is no auth entry %q%s", op.Auth, text.DidYouMean(op.Auth, names))
	}
	target, err := address.Parse(c.spec.BaseOf(op))
	if err != nil {
		return
	}
	if own := c.spec.AuthOf(op); own != nil {
		c.require(own.Kind != spec.AuthBody, "auth",
			"%s goes in the body: give an input const: \"{{secret.%s}}\"", own.Name, own.Key)
	}
	for _, a := range c.spec.AuthsOf(op) {
		if scope, err := address.Parse(c.spec.ScopeOf(a)); err == nil {
			within := a.Reach(scope) == a.Reach(target)
			c.require(within, "auth", "the credential %s belongs to %s, and this action goes to %s",
				a.Name, address.Origin(scope), address.Origin(target))
		}
	}
	if own, err := address.Parse(c.spec.Site.BaseURL); err == nil && op.File() != nil {
		c.require(address.SameOrigin(own, target), "base_url", "a file goes only to the site's own origin")
	}
}

// references checks that each placeholder names an input or a value of steps.
func (c checker) references(field string, op *spec.Operation, placeholders []string, steps []spec.Step) {
	for _, name := range placeholders {
		ref, fromStep := strings.CutPrefix(name, spec.StepPrefix)
		if !fromStep {
			_, in := op.Input(name)
			c.require(in != nil, field, "%s is not a declared input; declare it, under params if it is part of the path", name)
			isSecret := in != nil && in.SecretKey() != ""
			c.require(!isSecret || field == "json_template", field,
				"%s holds a secret, which goes only in the body", name)
			continue
		}
		c.require(slices.ContainsFunc(steps, func(step spec.Step) bool {
			return slices.ContainsFunc(step.Extract, func(e spec.Pair) bool { return step.Name+"."+e.Name == ref })
		}), field, "no earlier preflight step extracts %s", name)
	}
}

func (c checker) inputs(op *spec.Operation) {
	taken := map[string]bool{}
	if file := op.File(); file != nil && file.From != "" {
		taken[file.From] = c.require(spec.IsInputName(file.From), "body.multipart.file.from",
			"%q cannot be an input's name", file.From)
	}
	for place, in := range op.Inputs() {
		field := string(place) + "." + in.Name
		c.require(!taken[in.Name], field, "another input has this name; rename one and give it wire: %s", in.WireName())
		if taken[in.Name] = true; !c.require(len(taken) <= maxInputs, string(place), "an action has at most %d inputs", maxInputs) {
			return
		}
		c.below(field).input(op, place, in)
	}
}

// secretInput checks an input that an auth entry of kind body fills.
func (c checker) secretInput(op *spec.Operation, place spec.Place, key string) {
	// A read may be redirected, and a form chooses its own target.
	isPlainChange := op.Effect == types.Write && op.Form == nil
	c.require(isPlainChange && place.Section() == "body", "const",
		"a secret goes only in the body of a change that has no form")
	c.require(c.spec.BodyAuth(key) != nil, "const", "no auth entry of kind body has the key %q", key)
}

func (c checker) input(op *spec.Operation, place spec.Place, in *spec.Input) {
	if key := in.SecretKey(); key != "" {
		c.require(!overrides(in.WireName()), "",
			"would override the method that a person reviews; declare the real method")
		c.secretInput(op, place, key)
		return
	}
	if place == spec.InHeader {
		c.header("", in.WireName(), jsontree.Text(in.Preset()))
	} else {
		c.require(!overrides(in.WireName()), "",
			"would override the method that a person reviews; declare the real method")
		credential := redact.IsCredentialName(in.Name) || redact.IsCredentialName(in.Wire)
		c.require(!credential || in.FromStep() || in == op.PageInput(), "",
			"is named like a credential, and those never pass through an agent; declare it under auth, or fill it from a preflight step")
		c.noSecret("", in.Preset())
	}
	c.require(in.Const == nil || in.Default == nil, "const", "cannot go with default")
	c.require(in.Join == "" || in.List, "join", "needs list: true")
	c.require(!in.Slashes || place == spec.InPath, "slashes", "is for params")
	c.require(!strings.ContainsAny(strings.TrimSpace(in.Desc), "\r\n"), "desc", "must be one line")
	c.require(!in.Nullable || place != spec.InPath, "nullable", "is not for params")
	c.require(in.Encode != "flag" || in.Type == spec.Bool, "encode", "flag needs type: bool")
	c.require(in.Ticked == "" || in.Encode == "flag", "ticked", "needs encode: flag")
	c.choices(in)
	c.filter(op, in)
	if in.Names != nil {
		c.below("names").names(op, in.Names)
	}
	for _, choice := range in.Enum {
		_, err := spec.ConvertTo(in.Type, choice)
		c.require(err == nil, "enum", "each value %v", err)
	}
	if placeholders := spec.Placeholders(jsontree.Text(in.Preset())); placeholders != nil {
		c.references("", op, placeholders, op.Preflight)
	} else if in.Default != nil || in.Const != nil && in.Type != "" {
		_, err := in.Convert(in.Preset())
		c.require(err == nil, "", "its value %v", err)
	}
}

func (c checker) body(op *spec.Operation) {
	b := op.Body
	encodings := 0
	for _, declared := range []bool{b.JSON != nil || b.JSONTemplate != nil, b.Form != nil, b.Multipart != nil} {
		if declared {
			encodings++
		}
	}
	c.require(encodings <= 1, "", "must have only one of json, form and multipart")
	c.charset(b.Charset)
	c.noSecret("json_template", b.JSONTemplate)
	jsontree.Walk(b.JSONTemplate, func(key string, v jsontree.Value) {
		c.require(!overrides(key), "json_template", "%s would override the method that a person reviews", key)
		if s, ok := v.(jsontree.String); ok {
			c.references("json_template", op, spec.Placeholders(string(s)), op.Preflight)
		}
	})
}

func (c checker) step(op *spec.Operation, i int, forRead bool) {
	step, earlier := op.Preflight[i], op.Preflight[:i]
	c.require(!slices.ContainsFunc(earlier, func(e spec.Step) bool { return e.Name == step.Name }), "name",
		"another step is called %q", step.Name)
	if !c.require((step.Path == "") != (step.Op == ""), "", "must have either path or op") {
		return
	}
	if path, _, _ := strings.Cut(step.Path, "?"); step.Path != "" && c.path("path", path) {
		c.references("path", op, spec.PathPlaceholders(step.Path), earlier)
		c.require(step.Args == nil, "args", "is for a step with op")
		verdict := Classify(Request{Declared: types.Read, Name: op.Name, URL: spec.PathLiterals(step.Path), Route: path})
		c.require(!forRead || verdict.Effect == types.Read, "path", "a read's steps must be reads: %s", verdict.Reason)
	}
	if read := c.read("op", step.Op, step.Args); read != nil {
		c.require(read.Preflight == nil, "op", "%s has preflight steps of its own", read.Name)
		c.require(c.spec.BaseOf(read) == c.spec.BaseOf(op), "op", "%s has another base_url", read.Name)
	}
	for _, arg := range step.Args {
		c.references("args."+arg.Name, op, spec.Placeholders(arg.Value), earlier)
	}
	for _, e := range step.Extract {
		c.source("extract."+e.Name, e.Value, "css", "json", "header", "cookie", "ssr", "text", "body")
	}
}

func (c checker) pagination(op *spec.Operation) {
	p := op.Pagination
	c.require(op.Format() != spec.FormatFile, "", "a file read has no pages")
	if c.require(p.Next != "" || p.Style != spec.StyleCursor, "next", "is required for style cursor") && p.Next != "" {
		c.source("next", p.Next, "pointer", "header", "css")
	}
	if p.Total != "" {
		c.source("total", p.Total, "pointer", "header")
	}
	c.pointer("more", p.More)
	c.require(p.Size >= 0, "size", "must not be negative")
	for _, later := range p.Later {
		_, in := op.Input(later.Name)
		c.require(in != nil && in.Const != nil, "later", "must name inputs that have a const")
	}
	if p.First != "" && c.path("first", p.First) {
		c.references("first", op, spec.PathPlaceholders(p.First), op.Preflight)
	}
	named := slices.DeleteFunc([]spec.Pair{{Name: "query", Value: p.Send.Query}, {Name: "params", Value: p.Send.Params}, {Name: "body", Value: p.Send.Body}},
		func(send spec.Pair) bool { return send.Value == "" })
	if !c.require(len(named) == 1, "send", "must name one input, under query, params or body") {
		return
	}
	place, in := op.Input(named[0].Value)
	switch {
	case in == nil || place.Section() != named[0].Name:
		c.fail("send", "there is no input %q under %s", named[0].Value, named[0].Name)
	case p.Style == spec.StyleCursor:
		c.require((in.Type == "" || in.Type == spec.String) && !in.Required && in.Preset() == nil, "send",
			"a cursor needs an optional string input with no default")
	default:
		c.require(in.Type == spec.Int && in.Const == nil && !in.List, "send", "style %s needs an int input", p.Style)
	}
}

func (c checker) confirm(op *spec.Operation) {
	confirm := op.Confirm
	c.readFor(op, confirm.Read, confirm.Args)
	c.pointer("match.pointer", confirm.Match.Pointer)
	section, name, _ := strings.Cut(confirm.Match.From, ".")
	place, in := op.Input(name)
	c.require(confirm.Match.From == "" || in != nil && place.Section() == section && !in.FromStep(),
		"match.from", "must name an input of this change, as body.x, query.x or params.x")
}

func (c checker) charset(name string) {
	if _, err := htmlindex.Get(name); name != "" && err != nil {
		c.fail("charset", "%q is not a charset that browsers know, such as euc-kr or shift_jis", name)
	}
}
