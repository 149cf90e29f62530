package openapi

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
	"github.com/getkin/kin-openapi/openapi3"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/yamltree"
)

// kin-openapi refuses a whole value over one field of the wrong type, so it is
// handed one small piece at a time, holding only the keys that a draft uses.
//
// It stays at v0.135: later versions import a validator that compiles five
// metaschemas in its init, which makes every itda call half as slow again.

// grammar gives, for each kind of object, the kind of each key that is kept.
// []x is a list of x and {}x a mapping to x. Enums and defaults are kept as
// text, which loses no digit.
var grammar = sync.OnceValue(func() map[string]map[string]string {
	const value = "type:[]text format:text description:text enum:[]text default:text items:schema "
	all := map[string]map[string]string{}
	for kind, keys := range map[string]string{
		"operation":   "operationId:text summary:text description:text deprecated:bool requestBody:body consumes:[]text produces:[]text",
		"parameter":   "name:text in:text description:text required:bool deprecated:bool style:text explode:bool allowReserved:bool x-multi-segment:bool schema:schema content:{}media",
		"parameter 2": value + "name:text in:text required:bool collectionFormat:text schema:schema",
		"body":        "required:bool content:{}media",
		"response":    "content:{}media schema:schema headers:{}header",
		"media":       "schema:schema encoding:{}encoding",
		"encoding":    "style:text explode:bool",
		"server":      "url:text variables:{}variable",
		"variable":    "default:text enum:[]text",
		"scheme":      "type:text description:text name:text in:text scheme:text",
		"definition": value + "const:text contentMediaType:text nullable:bool x-nullable:bool readOnly:bool writeOnly:bool deprecated:bool " +
			"required:[]text properties:{}schema allOf:[]schema oneOf:[]schema anyOf:[]schema",
	} {
		all[kind] = map[string]string{}
		for _, rule := range strings.Fields(keys) {
			key, of, _ := strings.Cut(rule, ":")
			all[kind][key] = of
		}
	}
	return all
})

// deferredRef starts the reference that stands for a schema until it is needed.
const deferredRef = "#/deferred/"

// tidy returns n as a well-formed value of the given kind, or nil.
func (doc *document) tidy(n *yamltree.Node, kind string) (jsontree.Value, error) {
	switch {
	case n == nil || n.Kind == yamltree.Null:
		return nil, nil
	case kind == "bool":
		return jsontree.Bool(strings.EqualFold(n.Text, "true")), nil
	case kind == "text" && n.Kind < yamltree.List:
		return jsontree.String(n.Text), nil
	case kind == "text":
		return nil, nil
	case kind == "header":
		return jsontree.Object{}, nil
	case kind == "schema":
		doc.deferred = append(doc.deferred, n)
		return jsontree.Object{{
			Key:   "$ref",
			Value: jsontree.String(deferredRef + strconv.Itoa(len(doc.deferred)-1)),
		}}, nil
	case strings.HasPrefix(kind, "[]"):
		list := jsontree.Array{}
		for _, item := range items(n) {
			if v, err := doc.tidy(item, kind[2:]); err != nil {
				return nil, err
			} else if v != nil {
				list = append(list, v)
			}
		}
		return list, nil
	}
	return doc.tidyObject(n, kind)
}

func (doc *document) tidyObject(n *yamltree.Node, kind string) (object jsontree.Object, err error) {
	each, isMapping := strings.CutPrefix(kind, "{}")
	if !isMapping && kind != "definition" {
		if n, err = doc.follow(n); err != nil {
			return nil, err
		}
	}
	object = jsontree.Object{}
	for key, value := range entries(n) {
		if !isMapping {
			each = grammar()[kind][key]
		}
		if each == "" {
			continue
		}
		if v, err := doc.tidy(value, each); err != nil {
			return nil, err
		} else if v != nil {
			object = append(object, jsontree.Member{Key: key, Value: v})
		}
	}
	return object, nil
}

// decode reads n, of the given kind, into one of kin-openapi's types.
func (doc *document) decode(n *yamltree.Node, kind string, into any) error {
	v, err := doc.tidy(n, kind)
	if err != nil {
		return err
	}
	return json.Unmarshal(jsontree.Encode(v), into)
}

// An operation is one as the document has it.
type operation struct {
	*openapi3.Operation
	joins map[slot]string // of a Swagger 2.0 operation's lists
}

// operation decodes e in the terms of OpenAPI 3, with its path's parameters
// and, of its responses, only the one that means success.
func (r *drafter) operation(e endpoint) (*operation, error) {
	if e.operation.Kind != yamltree.Map {
		return nil, errors.New("it is not described by a mapping")
	}
	tree, err := r.tidyObject(e.operation, "operation")
	if err != nil {
		return nil, err
	}
	parameters, err := r.parameters(e)
	if err != nil {
		return nil, err
	}
	tree = tree.With("parameters", parameters).With("responses", r.success(e))
	if r.swagger {
		converted, err := r.convert(tree)
		return &operation{converted, swaggerJoins(parameters)}, err
	}
	op := &openapi3.Operation{}
	return &operation{Operation: op}, json.Unmarshal(jsontree.Encode(tree), op)
}

// parameters returns those of e's path, replaced or followed by e's own.
func (r *drafter) parameters(e endpoint) (jsontree.Array, error) {
	kind := "parameter"
	if r.swagger {
		kind = "parameter 2"
	}
	all, places := jsontree.Array{}, map[string]int{}
	for _, n := range slices.Concat(items(r.get(e.item, "parameters")), items(r.get(e.operation, "parameters"))) {
		p, err := r.tidyObject(n, kind)
		if err != nil {
			return nil, err
		}
		name, _ := p.Get("name")
		in, _ := p.Get("in")
		if name == nil && in != jsontree.String("body") || in == nil {
			return nil, fmt.Errorf("the parameter on line %d lacks a name or a place", n.Line)
		}
		id := jsontree.Text(in) + " " + jsontree.Text(name)
		if _, known := places[id]; !known {
			places[id], all = len(all), append(all, nil)
		}
		all[places[id]] = p
	}
	return all, nil
}

// success returns e's responses, cut down to the first that is no failure.
func (r *drafter) success(e endpoint) jsontree.Object {
	var status string
	var best *yamltree.Node
	for code, n := range entries(r.get(e.operation, "responses")) {
		if (strings.HasPrefix(code, "2") || strings.HasPrefix(code, "30") && code != "304" || code == "default") && (best == nil || code < status) {
			status, best = code, n
		}
	}
	response, err := r.tidyObject(best, "response")
	if err != nil {
		r.report(err)
	}
	return jsontree.Object{{Key: status, Value: response}}
}

// convert turns a Swagger 2.0 operation into an OpenAPI 3 one.
func (r *drafter) convert(tree jsontree.Object) (*openapi3.Operation, error) {
	for _, key := range []string{"consumes", "produces"} {
		if own, _ := tree.Get(key); own == nil {
			shared, _ := r.tidy(r.get(r.root, key), "[]text") // text has no references to break
			tree = tree.With(key, shared)
		}
	}
	var old openapi2.Operation
	if err := json.Unmarshal(jsontree.Encode(tree), &old); err != nil {
		return nil, err
	}
	isForm := slices.ContainsFunc(old.Parameters, func(p *openapi2.Parameter) bool { return p.In == "formData" })
	if isForm && !slices.Contains(old.Consumes, multipartType) {
		old.Consumes = []string{formType}
	}
	op, err := openapi2conv.ToV3Operation(nil, &openapi3.Components{}, nil, &old, []string{jsonType})
	if err != nil {
		return nil, err
	}
	for _, response := range op.Responses.Map() {
		if response.Value.Content == nil { // without a schema, the conversion forgets the types
			response.Value.Content = openapi3.NewContentWithSchemaRef(nil, old.Produces)
		}
	}
	return op, nil
}
