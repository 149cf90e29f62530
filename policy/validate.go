package policy

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const maxInterval = 30 * time.Second

// Load parses a definition and checks it with [Validate]. The error lists every
// problem, in file order, as the Issues of a [types.Error]; the definition
// comes back beside it unless the file does not parse at all.
func Load(data []byte) (*spec.Spec, error) {
	s, err := spec.Parse(data)
	if s == nil {
		return nil, err
	}
	var problems []types.Problem
	if err != nil {
		problems = types.AsError(err).Issues
	}
	reported := map[string]bool{}
	for _, p := range problems {
		reported[p.Field] = true
	}
	for _, p := range Validate(s) {
		if !reported[p.Field] {
			problems = append(problems, p)
		}
	}
	return s, types.Invalid(problems)
}

// Validate returns what makes a parsed definition inconsistent or unsafe.
func Validate(s *spec.Spec) []types.Problem {
	c := checker{spec: s, problems: new([]types.Problem), operations: map[string]*spec.Operation{}}
	if len(s.Operations) == 0 || len(s.Operations) > spec.MaxOperations {
		c.fail("operations", "must list between 1 and %d actions", spec.MaxOperations)
	}
	for i := range s.Operations {
		op := &s.Operations[i]
		if op.Name != "" && c.operations[op.Name] != nil {
			c.item("operations", i).fail("name", "another action is called %q", op.Name)
		}
		c.operations[op.Name] = op
	}
	c.site()
	for i := range s.Auth {
		c.item("auth", i).auth(&s.Auth[i], s.Auth[:i])
	}
	for _, model := range s.Models {
		if len(model.Fields) == 0 {
			c.fail("models."+model.Name, "has no fields")
		}
		for _, f := range model.Fields {
			c.require(f.MaxLength >= 0, "models."+model.Name+"."+f.Name+".max_length", "cannot be negative")
			if f.Part != "" {
				c.part("models."+model.Name+"."+f.Name+".part", f.Part)
			}
		}
	}
	for i := range min(len(s.Operations), spec.MaxOperations) {
		c.item("operations", i).operation(&s.Operations[i])
	}
	return *c.problems
}

// A checker collects the problems below one field of a definition.
type checker struct {
	spec       *spec.Spec
	operations map[string]*spec.Operation
	problems   *[]types.Problem
	prefix     string
}

func (c checker) below(field string) checker {
	c.prefix += field + "."
	return c
}

func (c checker) item(list string, i int) checker { return c.below(fmt.Sprintf("%s[%d]", list, i)) }

func (c checker) fail(field, format string, args ...any) {
	*c.problems = append(*c.problems, c.spec.Problem(strings.TrimSuffix(c.prefix+field, "."), format, args...))
}

// require reports a problem unless ok, and returns ok.
func (c checker) require(ok bool, field, format string, args ...any) bool {
	if !ok {
		c.fail(field, format, args...)
	}
	return ok
}

// id checks a name. The parser has reported a missing one.
func (c checker) id(field, name string) {
	c.require(name == "" || spec.IsID(name), field,
		"%q must start with a lower-case letter and hold only a-z, 0-9 and -, 64 at most", name)
}

func (c checker) site() {
	s := c.spec
	c.require(s.Version <= 1 && s.Version >= 0, "spec_version",
		"is %d, and this itda reads version 1; upgrade itda", s.Version)
	c.id("site.name", s.Site.Name)
	c.require(s.Site.Name != "itda", "site.name", "itda is reserved; choose another name")
	c.baseURL("site.base_url", s.Site.BaseURL)
	if _, err := address.Parse(s.Site.SourceURL); s.Site.SourceURL != "" && err != nil {
		c.badURL("site.source_url", "%v", err)
	}
	if _, err := address.Parse(s.Site.TermsURL); s.Site.TermsURL != "" && err != nil {
		c.badURL("site.terms_url", "%v", err)
	}
	c.require(s.Defaults.Interval <= maxInterval, "defaults.interval", "must be at most %v", maxInterval)
	for _, h := range s.Defaults.Headers {
		c.header("defaults.headers."+h.Name, h.Name, h.Value)
	}
}

func (c checker) badURL(field, format string, args ...any) {
	c.fail(field, format, args...)
	(*c.problems)[len(*c.problems)-1].Code = types.BadURL
}

func (c checker) baseURL(field, raw string) {
	if raw == "" {
		return
	}
	if u, err := address.Parse(raw); err != nil {
		c.badURL(field, "%v", err)
	} else if strings.ContainsAny(raw, "?#{") || !spec.IsSafePath(u.Path) {
		c.badURL(field, "must be an origin and at most a plain path, with no query, fragment or placeholder")
	}
}

var transportHeaders = strings.Fields(`host content-length transfer-encoding connection proxy-authorization
	accept-encoding upgrade te trailer expect`)

func (c checker) headerName(field, name string) bool {
	lower := strings.ToLower(name)
	return c.require(httpguts.ValidHeaderFieldName(name), field, "is not a header's name") &&
		c.require(!slices.Contains(transportHeaders, lower) && !strings.HasPrefix(lower, "sec-"), field,
			"is a header that itda sets itself") &&
		c.require(!overrides(name), field, "would override the method or the address that a person reviews")
}

func (c checker) header(field, name, value string) {
	_ = c.headerName(field, name) &&
		c.require(httpguts.ValidHeaderFieldValue(value), field, "holds a line break or a control character") &&
		c.require(!redact.IsCredentialName(name) || spec.UsesStep(value), field,
			"would hold a credential; declare it under auth, or fill it from a preflight step") &&
		c.noSecret(field, jsontree.String(value))
}

func (c checker) noSecret(field string, v jsontree.Value) bool {
	found := false
	jsontree.Walk(v, func(key string, v jsontree.Value) {
		s, _ := v.(jsontree.String)
		literal := spec.Placeholders(string(s)) == nil
		found = found || redact.LooksSecret(string(s)) || literal && redact.IsCredentialName(key) && redact.Opaque(string(s))
	})
	return c.require(!found, field, "looks like a secret; declare it under auth and sign in to store it")
}

// read checks that name is a read that args are enough to run, and returns it.
func (c checker) read(field, name string, args []spec.Pair) *spec.Operation {
	op := c.operations[name]
	if name == "" {
		return nil
	}
	if op == nil {
		c.fail(field, "there is no action %q%s", name, text.DidYouMean(name, c.spec.OperationNames()))
		return nil
	}
	verdict := ClassifyAction(op)
	c.require(verdict.Effect == types.Read, field, "%s is not a read: %s", name, verdict.Reason)
	c.require(op.Format() != spec.FormatFile, field, "%s saves a file", name)
	inputs := op.CallerInputs()
	for _, arg := range args {
		c.require(slices.ContainsFunc(inputs, func(in spec.Input) bool { return in.Name == arg.Name }), "args."+arg.Name, "%s has no such input", name)
	}
	for _, needed := range op.RequiredInputs() {
		c.require(slices.ContainsFunc(args, func(arg spec.Pair) bool { return arg.Name == needed }), field, "%s needs the input %s", name, needed)
	}
	return op
}

func (c checker) path(field, path string) bool {
	return c.require(strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "//"), field,
		"must start with one /; the server goes in base_url") &&
		c.require(!strings.ContainsAny(path, `?#\`), field,
			`must not hold ?, # or \; declare a query under query, with const for fixed values`) &&
		c.require(spec.IsSafePath(path), field, "must not hold . or .. as a segment, or a control character") &&
		c.require(!strings.ContainsAny(spec.PathLiterals(path), "{}"), field,
			"has a brace that is not part of a {placeholder}")
}
