package cli_test

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/yamltree"
)

func corpusFile(t *testing.T, name string) []byte {
	t.Helper()
	dir := os.Getenv("ITDA_CORPUS")
	if dir == "" {
		t.Skip("ITDA_CORPUS is not set")
	}
	data, err := os.ReadFile(filepath.Join(dir, "openapi", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// TestCorpusDescriptions holds each definition against its vendor's description.
// What a description leaves out is listed here, and the list must be exact.
func TestCorpusDescriptions(t *testing.T) {
	for _, tt := range []struct {
		site, file, prefix string
		undescribed        []string
	}{
		{"gitlab", "gitlab-v4.yaml", "", []string{
			"add-comment", "add-review-comment", "get-file answer", "list-comments", "list-labels", "search answer",
		}},
		{"jira", "jira-server.json", "/rest", []string{
			"add-comment answer", "add-comment body", "create-issue answer", "create-issue body", "get-attachment",
			"get-issue answer", "list-comments answer", "list-filters answer", "list-issues answer", "list-priorities answer",
			"list-projects answer", "list-statuses answer", "list-transitions answer", "move-issue body", "search answer",
		}},
		{"confluence", "confluence-cloud-v1.json", "/rest/api", []string{"add-comment body container", "get-attachment"}},
		{"discourse", "discourse.yaml", "", []string{
			"list-categories answer category_list.categories.subcategory_list.name",
			"list-categories answer category_list.categories.subcategory_list.slug",
			"list-category-topics ?page", "list-top-topics ?page", "list-topic-posts ?page", "list-topics ?page", "search answer", "whoami",
		}},
		{"github", "github.json", "", nil},
		{"crates-io", "crates-io.json", "", nil},
		{"npm", "reference/npm-search-fragment.yaml", "", []string{"get-package", "get-readme", "get-version", "list-releases", "list-versions", "ping"}},
	} {
		t.Run(tt.site, func(t *testing.T) {
			root, err := yamltree.Parse(corpusFile(t, tt.file))
			if err != nil {
				t.Fatal(err)
			}
			d := vendorDescription{root: root.JSON(), gaps: map[string]bool{}}
			s := mustLoad(t, shipped(t, tt.site, "https://corp.example"))
			for i := range s.Operations {
				d.check(s, &s.Operations[i], tt.prefix)
			}
			if got := slices.Sorted(maps.Keys(d.gaps)); !slices.Equal(got, tt.undescribed) {
				t.Errorf("the description lacks %#v", got)
			}
		})
	}
}

// A vendorDescription is an OpenAPI or Swagger document, read loosely: these
// have flaws that a strict reader refuses.
type vendorDescription struct {
	root jsontree.Value
	gaps map[string]bool
}

// at returns the values at pointer within any of from, with references followed.
func (d vendorDescription) at(from []jsontree.Value, pointer string) []jsontree.Value {
	var found []jsontree.Value
	for _, v := range from {
		for _, v := range jsontree.FindAll(v, pointer) {
			if ref, ok := jsontree.Find(v, "/$ref"); ok {
				v, _ = jsontree.Find(d.root, strings.TrimPrefix(jsontree.Text(ref), "#"))
			}
			found = append(found, v)
		}
	}
	return found
}

// route finds op's operation. A placeholder stands for any one segment.
func (d vendorDescription) route(op *spec.Operation, prefix string) []jsontree.Value {
	placeholder := regexp.MustCompile(`\{\w+\}`)
	want := placeholder.ReplaceAllString(strings.TrimPrefix(op.Path, prefix), "{}")
	paths, _ := jsontree.Find(d.root, "/paths")
	for _, path := range paths.(jsontree.Object) {
		if got := placeholder.ReplaceAllString(path.Key, "{}"); got == want || strings.Replace(got, "child/{}", "child/page", 1) == want {
			return d.at([]jsontree.Value{path.Value}, "/"+strings.ToLower(op.Method))
		}
	}
	return nil
}

// has reports whether schemas have the field at keys, lists being passed through.
func (d vendorDescription) has(schemas []jsontree.Value, keys []string) bool {
	if len(schemas) == 0 || len(keys) == 0 {
		return len(schemas) > 0
	}
	if keys[0] == "0" {
		return d.has(schemas, keys[1:])
	}
	inner := slices.Concat(d.at(schemas, "/items"), d.at(schemas, "/allOf/*"), d.at(schemas, "/oneOf/*"), d.at(schemas, "/anyOf/*"))
	return d.has(d.at(schemas, "/properties/"+keys[0]), keys[1:]) || d.has(inner, keys)
}

func (d vendorDescription) check(s *spec.Spec, op *spec.Operation, prefix string) {
	route := d.route(op, prefix)
	if route == nil {
		d.gaps[op.Name] = true
		return
	}
	parameters := d.at(route, "/parameters/*")
	for _, in := range op.Query {
		d.checkParameter(op, in, parameters)
	}
	if op.Body != nil {
		d.checkFields(op.Name+" body", slices.Concat(d.schemas(d.at(route, "/requestBody")), d.at(parameters, "/schema")), bodyKeys(op.Body))
	}
	if model := s.Model(op.Model); model != nil {
		var fields []string
		for _, f := range model.Fields {
			fields = append(fields, cmp.Or(f.Path, f.Name))
		}
		answers := d.schemas(slices.Concat(d.at(route, "/responses/200"), d.at(route, "/responses/201")))
		if op.Response != nil {
			for i := range fields {
				fields[i] = strings.Join(append(jsontree.Split(op.Response.ExtractPointer), fields[i]), ".")
			}
		}
		d.checkFields(op.Name+" answer", answers, fields)
	}
}

func (d vendorDescription) schemas(holders []jsontree.Value) []jsontree.Value {
	return slices.Concat(d.at(holders, "/schema"), d.at(holders, "/content/application~1json/schema"))
}

func (d vendorDescription) checkParameter(op *spec.Operation, in spec.Input, parameters []jsontree.Value) {
	i := slices.IndexFunc(parameters, func(p jsontree.Value) bool {
		name, _ := jsontree.Find(p, "/name")
		return jsontree.Text(name) == in.WireName()
	})
	if i < 0 {
		d.gaps[op.Name+" ?"+in.WireName()] = true
		return
	}
	allowed := slices.Concat(d.at(parameters[i:i+1], "/enum/*"), d.at(parameters[i:i+1], "/schema/enum/*"))
	for _, value := range append(slices.Clone(in.Enum), in.Preset()) {
		if _, fixed := in.Const.(jsontree.String); value != nil && allowed != nil && (fixed || in.Const == nil) && !slices.Contains(allowed, value) {
			d.gaps[op.Name+" ?"+in.WireName()+"="+jsontree.Text(value)] = true
		}
	}
}

// checkFields notes each of fields that schemas lack, or what alone if they lack all.
func (d vendorDescription) checkFields(what string, schemas []jsontree.Value, fields []string) {
	missing := slices.DeleteFunc(slices.Clone(fields), func(field string) bool { return d.has(schemas, strings.Split(field, ".")) })
	if len(missing) == len(fields) {
		d.gaps[what] = true
		return
	}
	for _, field := range missing {
		d.gaps[what+" "+field] = true
	}
}

func bodyKeys(body *spec.Body) []string {
	if template, ok := body.JSONTemplate.(jsontree.Object); ok {
		return template.Keys()
	}
	var keys []string
	for _, in := range body.JSON {
		keys = append(keys, in.WireName())
	}
	return keys
}

// TestCorpusAnswers serves the registries' recorded answers to their definitions.
func TestCorpusAnswers(t *testing.T) {
	const requests = ` {"name":"requests","version":"2.18.4"}`
	for _, tt := range []struct {
		site, call, file, part, holds string
		absent                        []string // the model's fields that this answer lacks
	}{
		{"npm", `get-package {"name":"abbrev"}`, "npm-package.json", "/versions/1.1.1", `"latest":"1.1.1"`, []string{"deprecated"}},
		{"npm", `get-version {"name":"abbrev"}`, "npm-package.json", "/versions/1.1.1", `"integrity":"sha512-`, []string{"deprecated", "engines", "dependencies", "peer_dependencies"}},
		{"npm", `list-versions {"name":"abbrev"}`, "npm-package.json", "", `"1.0.9",`, []string{"updated_at"}},
		{"npm", `list-releases {"name":"abbrev"}`, "npm-package.json", "", `"1.0.9":"2016-06-15`, nil},
		{"pypi", `get-package {"name":"requests"}`, "pypi-release.json", "", `"description":"Python HTTP for Humans."`, nil},
		{"pypi", "get-version" + requests, "pypi-release.json", "", `"dependencies":["certifi`, nil},
		{"pypi", `get-readme {"name":"requests"}`, "pypi-release.json", "", `"name":"requests"`, nil},
		{"pypi", "list-files" + requests, "pypi-release.json", "", `"sha256":"098be851`, nil},
		{"pypi", "list-vulnerabilities" + requests, "pypi-release.json", "", `[]`, []string{"id", "aliases", "fixed_in", "details", "link"}},
		{"pypi", `list-versions {"name":"requests"}`, "pypi-project-simple.json", "", `"2.18.4"`, nil},
	} {
		action, _, _ := strings.Cut(tt.call, " ")
		t.Run(tt.site+"."+action, func(t *testing.T) {
			recorded, _ := jsontree.Parse(corpusFile(t, "reference/"+tt.file))
			answer, _ := jsontree.Find(recorded, tt.part)
			r, mock := newMockRig(t, tt.site)
			_, result, err := mock.exchange(r, tt.call, string(jsontree.Encode(answer)))
			got := transcribe(result, err)
			if !strings.Contains(got, tt.holds) {
				t.Fatalf("got %s, want %s in it", got, tt.holds)
			}
			if model := r.spec.Model(r.spec.Operation(action).Model); model != nil {
				for _, f := range model.Fields {
					if strings.Contains(got, `"`+f.Name+`":`) == slices.Contains(tt.absent, f.Name) {
						t.Errorf("the field %s is not as expected in %s", f.Name, got)
					}
				}
			}
		})
	}
}
