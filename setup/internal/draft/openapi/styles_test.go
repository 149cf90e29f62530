package openapi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/drafttest"
	"github.com/itda-go/itda/types/spec"
)

const server = "https://port.test"

// draftOf drafts a document of the given version from the text below its paths key.
func draftOf(t *testing.T, version, paths string) (*spec.Spec, string) {
	t.Helper()
	return drafted(t, []byte(version+"\npaths: "+paths), "api.yaml", draft.Options{BaseURL: server})
}

func TestValuesGoAsTheDocumentSays(t *testing.T) {
	const (
		v2, v3  = "swagger: '2.0'", "openapi: 3.1.0"
		list    = "{type: array, items: {type: string}}"
		inPath  = "{'/a/{x}': {get: {operationId: call, parameters: [{name: x, in: path, %s}]}}}"
		listOf2 = "{/a: {post: {operationId: call, parameters: [{name: x, type: array, items: {type: string}, %s}]}}}"
		inBody  = "{/a: {post: {operationId: call, requestBody: {content: {%s}}}}}"
		json    = "application/json: {schema: {properties: {x: %s}}}"
		form    = "application/x-www-form-urlencoded: {schema: {properties: {x: " + list + "}}%s}"
		two     = `["a", "b"]`
	)
	inJSON, inForm := fmt.Sprintf(inBody, json), fmt.Sprintf(inBody, form)
	for _, c := range []struct{ version, paths, detail, value, want string }{
		{v3, inPath, "style: label", `"5"`, "GET /a/.5"},
		{v3, inPath, "style: label, explode: true, schema: " + list, two, "GET /a/.a.b"},
		{v3, inPath, "style: matrix", `"5;y=6"`, "GET /a/;x=5%3By=6"},
		{v3, inPath, "style: matrix, schema: " + list, two, "GET /a/;x=a,b"},
		{v3, inPath, "schema: " + list, `["a,b", "c"]`, "GET /a/a%2Cb,c"},
		{v2, inPath, "type: array, items: {type: string}, collectionFormat: pipes", two, "GET /a/a%7Cb"},
		{v2, listOf2, "in: query, collectionFormat: tsv", two, "POST /a?x=a%09b"},
		{v2, listOf2, "in: formData", two, "POST /a x=a%2Cb"},
		{v2, listOf2, "in: formData, collectionFormat: multi", two, "POST /a x=a&x=b"},
		{v3, inForm, "", two, "POST /a x=a&x=b"},
		{v3, inForm, ", encoding: {x: {style: form, explode: false}}", two, "POST /a x=a%2Cb"},
		{v3, inJSON, "{description: a postcode}", `"5000"`, `POST /a {"x":"5000"}`},
		{v3, inJSON, "{}", `5000`, `POST /a {"x":5000}`},
		{v3, inJSON, "{}", `"[1]"`, `POST /a {"x":[1]}`},
		{v3, inJSON, "{}", `"[draft] plan"`, `POST /a {"x":"[draft] plan"}`},
		{v3, inJSON, "{oneOf: [{type: integer}, {type: string}]}", `"007"`, `POST /a {"x":"007"}`},
		{v3, inJSON, "{type: [integer, boolean]}", `"5000"`, `POST /a {"x":5000}`},
		{v3, inJSON, "{type: string}", `null`, `POST /a {}`},
		{v3, inJSON, "{type: string, nullable: true}", `null`, `POST /a {"x":null}`},
		{v3, inJSON, "{type: [string, 'null']}", `null`, `POST /a {"x":null}`},
		{v3, inJSON, "{anyOf: [{type: integer}, {type: 'null'}]}", `null`, `POST /a {"x":null}`},
		{v3, inJSON, "{type: string, x-nullable: true}", `null`, `POST /a {"x":null}`},
		{v3, inJSON + "\nlib: [{$anchor: count, type: integer}]", "{$ref: '#count'}", `"5"`, `POST /a {"x":5}`},
		{v3, inJSON + "\nlib: {a: {$id: 'https://x.test/n', type: integer}}", "{$ref: 'https://x.test/n'}", `"5"`, `POST /a {"x":5}`},
	} {
		s, _ := draftOf(t, c.version, fmt.Sprintf(c.paths, c.detail))
		got := strings.Replace(drafttest.Request(t, s, "call", `{"x": `+c.value+`}`), server, "", 1)
		if got != c.want {
			t.Errorf("%s with %s sends %s, want %s", c.detail, c.value, got, c.want)
		}
	}
}

func TestAnAnswerThatIsNotJSONIsAskedFor(t *testing.T) {
	for mediaType, format := range map[string]string{
		"application/xml": spec.FormatXML, "application/x-ndjson": spec.FormatJSONLines, "text/csv": spec.FormatText,
	} {
		s, _ := draftOf(t, "openapi: 3.0.3", "{/a: {get: {responses: {200: {content: {"+mediaType+": {}}}}}}}")
		op := s.Operations[0]
		if op.Format() != format || len(op.Headers) != 1 || op.Headers[0] != (spec.Pair{Name: "Accept", Value: mediaType}) {
			t.Errorf("%s is read as %s, with %v", mediaType, op.Format(), op.Headers)
		}
	}
}

func TestOperationsBesideAReferenceAreDrafted(t *testing.T) {
	s, written := draftOf(t, "openapi: 3.1.0", `
  /a: {$ref: '#/shared', post: {operationId: own}}
  /b: {$ref: other.yaml, post: {operationId: alone}}
shared: {get: {operationId: shared}, parameters: [{name: q, in: query}]}`)
	if got := strings.Join(s.OperationNames(), " "); got != "own shared alone" || !strings.Contains(written, "other.yaml") {
		t.Errorf("drafted %s:\n%s", got, written)
	}
	if got := drafttest.Request(t, s, "own", `{"q": "x"}`); got != "POST "+server+"/a?q=x" {
		t.Error(got)
	}
}

func TestAnUpdateLooksAtTheRecordFirst(t *testing.T) {
	const paths = `
  /tasks/{key}:
    get: {operationId: show, parameters: [%s], responses: {200: {content: {application/json: {schema: %s}}}}}
  /tasks/{id}:
    put: {operationId: update, requestBody: {content: {application/json: {schema: %s}}}}`
	const (
		text, number = "{type: string}", "{type: integer}"
		withID       = "{properties: {id: " + number + ", name: " + text + "}}"
	)
	object := func(properties string) string { return "{type: object, properties: {" + properties + "}}" }
	for name, c := range map[string]struct{ parameter, answer, body, want string }{
		"the same names": {
			"", object("title: " + text + ", dueOn: " + text), object("title: " + text + ", due_on: " + text + ", notify: {type: boolean}"),
			"/title [{title /title} {due_on /dueOn}] version",
		},
		"envelopes and a version": {
			"", object("task: " + object("subject: "+text+", lock_version: "+number)),
			object("task: " + object("subject: "+text+", lock_version: "+number)),
			"/task/subject [{subject /task/subject} {lock_version /task/lock_version}] lock_version",
		},
		"ids of whole records": {
			"", object("id: " + number + ", owner: " + withID + ", labels: {type: array, items: " + withID + "}"),
			object("owner_id: " + number + ", label_ids: {type: array, items: " + number + "}"),
			" [{owner_id /owner/id} {label_ids /labels/*/id}] version",
		},
		"an answer that is not described": {"", "{type: object}", object("title: " + text), " [{title /title}] version"},
		"a value of another kind":         {"", object("id: " + number + ", owner: " + withID), object("owner: " + text), " [] version"},
		"a field of another record":       {"", object("id: " + number + ", data: " + withID), object("name: " + text), " [] version"},
		"a list":                          {"", "{type: array, items: " + withID + "}", object("name: " + text), "none"},
		"a read that needs more":          {"{name: q, in: query, required: true}", withID, object("name: " + text), "none"},
	} {
		s, _ := draftOf(t, "openapi: 3.0.3", fmt.Sprintf(paths, c.parameter, c.answer, c.body))
		got := "none"
		if current := s.Operation("update").Current; current != nil {
			got = fmt.Sprint(current.Title, " ", current.Values, " ", current.VersionInput())
			if args := fmt.Sprint(current.Args); current.Read != "show" || args != "[{key {{id}}}]" {
				t.Errorf("%s: reads %s with %s", name, current.Read, args)
			}
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestARequiredKeyInTheBodyIsFilledFromTheVault(t *testing.T) {
	const body = "{post: {operationId: %s, requestBody: {content: {application/json: {schema: {required: [%[2]s], properties: {%[2]s: {type: string}}}}}}}}"
	s, written := draftOf(t, "openapi: 3.0.3", fmt.Sprintf("{/a: %s, /b: %s, /c: %s}",
		fmt.Sprintf(body, "sync", "access_token"), fmt.Sprintf(body, "again", "access_token"), fmt.Sprintf(body, "reset", "password")))
	if got := strings.Join(s.OperationNames(), " "); got != "sync again" || len(s.Auth) != 1 || s.Auth[0].Secret() != "access-token" {
		t.Fatal(written)
	}
	if got := drafttest.Request(t, s, "sync", `{}`); got != "POST "+server+`/a {"access_token":"{{secret.access_token}}"}` {
		t.Error(got)
	}
}

func TestAPutThatSaysSoKeepsWhatItLeavesOut(t *testing.T) {
	const paths = `{/a: {get: {}, put: {operationId: update, description: %q,
	  requestBody: {content: {application/json: {schema: {properties: {title: {type: string}, done: {type: boolean}, %s: {type: array}}}}}}}}}`
	for _, c := range []struct {
		description, input string
		isPartial          bool
		carried            string
	}{
		{"Replaces the task.", "note", false, ""},
		{"Only the fields provided will be updated.", "note", true, "done"},
		{"Fields that are left out remain unchanged.", "note", true, "done"},
		{"Partial updates are not supported.", "note", false, ""},
		{"Updates the task.", "remove_labels", true, ""},
	} {
		s, _ := draftOf(t, "openapi: 3.0.3", strings.ReplaceAll(fmt.Sprintf(paths, c.description, c.input), "\t", ""))
		if got := s.Operation("update").Current; got.Partial != c.isPartial || strings.Join(got.Carry, " ") != c.carried {
			t.Errorf("%+v does not hold", c)
		}
	}
}

func TestAPatchCarriesADueDateUnlessASwitchUnsetsIt(t *testing.T) {
	for other, want := range map[string]string{"is_open": "due_on", "unset_due_on": ""} {
		task := "{type: object, properties: {title: {type: string}, due_on: {type: string}, " + other + ": {type: boolean}}}"
		s, written := draftOf(t, "openapi: 3.0.3", `
  /tasks/{id}:
    get: {operationId: show, responses: {200: {content: {application/json: {schema: `+task+`}}}}}
    patch: {operationId: update, requestBody: {content: {application/json: {schema: `+task+`}}}}`)
		if carried := strings.Join(s.Operation("update").Current.Carry, " "); carried != want {
			t.Error(written)
		}
	}
}
