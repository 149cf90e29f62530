package policy_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
)

// definition has top on line 2 and op, the keys of its first action, on line 4.
func definition(top, op string) []byte {
	site := "site: {name: s, base_url: 'https://example.com'}"
	if strings.HasPrefix(top, "site:") {
		site = ""
	}
	return fmt.Appendf(nil, `%s
%s
operations:
  - {%s}
  - {name: list, path: /x, effect: read, query: {q: {}}}
  - {name: one, path: "/x/{id}", effect: read, params: {id: {}}}
  - {name: wipe, method: DELETE, path: /x}
`, site, top, op)
}

// checkProblem expects exactly one problem, which starts with want.
func checkProblem(t *testing.T, data []byte, want string, line int) {
	t.Helper()
	_, err := policy.Load(data)
	if e := types.AsError(err); e == nil || len(e.Issues) != 1 || !strings.HasPrefix(e.Issues[0].String(), want) || e.Issues[0].Line != line {
		t.Errorf("want only %q on line %d, got %v in\n%s", want, line, err, data)
	}
}

func TestProblemsOfASite(t *testing.T) {
	const key = "auth: [{name: k, kind: header, "
	for top, want := range map[string]string{
		"spec_version: 2": "spec_version: is 2",
		"defualts: {}":    `defualts: unknown key; did you mean "defaults"?`,
		"site: {name: My Site, base_url: 'https://a.com'}": `site.name: "My Site" must start`,
		"site: {name: itda, base_url: 'https://a.com'}":    "site.name: itda is reserved",
		"site: {name: s}":                                                "site.base_url: is required",
		"site: {name: s, base_url: a.com}":                               "site.base_url: that is not",
		"site: {name: s, base_url: 'https://u:p@a.com'}":                 "site.base_url: the address holds",
		"site: {name: s, base_url: 'https://a.com/?a=1'}":                "site.base_url: must be an origin",
		"site: {name: s, base_url: 'https://a.com', source_url: x}":      "site.source_url:",
		"defaults: {interval: 31s}":                                      "defaults.interval: must be at most",
		"defaults: {timeout: 5}":                                         `defaults.timeout: "5" is not a duration`,
		"defaults: {headers: {Sec-CH-UA: x}}":                            "defaults.headers.Sec-CH-UA: is a header that itda sets",
		"defaults: {headers: {Cookie: a=1}}":                             "defaults.headers.Cookie: would hold a credential",
		"models: {m: {}}":                                                "models.m: has no fields",
		"auth: [{name: k, kind: saml}]":                                  `auth[0].kind: "saml" is not one of`,
		"auth: [{name: k, kind: none}, {name: k, kind: none}]":           "auth[1].name: another entry",
		"auth: [{name: k, kind: browser, value_from: 'store:s/k'}]":      "auth[0].value_from: must be cookie:",
		"auth: [{name: k, kind: browser, header: X}]":                    "auth[0].kind: header, prefix",
		"auth: [{name: k, kind: browser, origin: 'https://a.com/b'}]":    "auth[0].origin: must be a bare origin",
		"auth: [{name: k, kind: browser, verify: list}]":                 "auth[0].verify: list must have auth: k",
		"auth: [{name: k, kind: browser, login: {path: /in, user: id}}]": "auth[0].login.password: is required",
		key + "value_from: 'store:s/k'}]":                                "auth[0].header: is required",
		key + "header: Host, value_from: 'store:s/k'}]":                  "auth[0].header: is a header that itda sets",
		key + "header: X, value_from: 'store:other/k'}]":                 "auth[0].value_from: must be store:s/",
	} {
		checkProblem(t, definition(top, "name: a, path: /x"), want, 2)
	}
}

func TestProblemsOfAnAction(t *testing.T) {
	const top = "auth: [{name: k, kind: header, header: X, value_from: 'store:s/k'}]"
	for _, c := range [][2]string{
		{"name: A", `name: "A" must start`},
		{"path: x", "path: must start with one /"},
		{"path: //evil.example/x", "path: must start with one /"},
		{"path: '/x?a=1'", "path: must not hold ?"},
		{"path: /a/%2e%2e/b", "path: must not hold ."},
		{"path: '/{id}'", "path: id is not a declared input"},
		{"path: '/{id'", "path: has a brace"},
		{"path: /x, path: /y", "path: repeats the key"},
		{"path: /x, Path: /y", "Path: repeats the key"},
		{"methd: GET", `methd: unknown key; did you mean "method"?`},
		{"method: GTE", `method: "GTE" is not one of`},
		{"transport: browser", "transport:"},
		{"form: {page: /x}", "form.selector: is required"},
		{"form: {page: '/x/{id}', selector: form}", "form.page: id is not a declared input"},
		{"form: {page: //evil.example/x, selector: form}", "form.page: must start with one /"},
		{"form: {page: /x, selector: form}, current: {read: list}", "form: cannot go with current"},
		{"form: {page: /x, selector: form}, body: {json: {a: {}}}", "form: takes its inputs from body.form"},
		{"current: {read: wipe}", "current.read: wipe is not a read"},
		{"current: {read: one}", "current.read: one needs the input id"},
		{"current: {read: list, values: {a: /a}}", "current.values.a: must name an input"},
		{"current: {read: list, values: {a: a}}, query: {a: {}}", `current.values.a: "a" is not a JSON Pointer`},
		{"current: {read: list, version: v}", "current.version: must be one of the inputs under values"},
		{"params: {id: {nullable: true}}", "params.id.nullable: is not for params"},
		{"query: {a: {encode: flag}}", "query.a.encode: flag needs type: bool"},
		{"query: {a: {type: int, choices: {Low: 1}}}", "query.a.choices.Low: the value must be a whole number"},
		{"query: {a: {names: {read: wipe, id: /id, name: /name}}}", "query.a.names.read: wipe is not a read"},
		{`desc: "a\nb"`, "desc: must be one line"},
		{"evidence: [a]", "evidence: must be a single value"},
		{"auth: kk", `auth: there is no auth entry "kk"`},
		{"auth: k, base_url: 'https://api.example.com'", "auth: the credential k belongs to"},
		{"model: m", "model: there is no model"},
		{"headers: {X-HTTP-Method-Override: PUT}", "headers.X-HTTP-Method-Override: would override"},
		{`headers: {A: "b\nc"}`, "headers.A: holds a line break"},
		{"headers: {A: '{{step.a.b}}'}", "headers.A: no earlier preflight step"},
		{"header_params: {Authorization: {}}", "header_params.Authorization: would hold a credential"},
		{"query: [q]", "query: must be a mapping"},
		{"query: {api_key: {}}", "query.api_key: is named like a credential"},
		{"query: {k: {wire: token}}", "query.k: is named like a credential"},
		{"query: {_method: {}}", "query._method: would override"},
		{"query: {k: {default: a1b2c3d4e5f6a7b8c9d0e1f2}}", "query.k: looks like a secret"},
		{"query: {n: {type: int, default: x}}", "query.n: its value must be a whole number"},
		{"query: {n: {type: int, enum: [x]}}", "query.n.enum: each value"},
		{"query: {n: {const: 1, default: 2}}", "query.n.const: cannot go with default"},
		{"query: {n: {join: ','}}", "query.n.join: needs list"},
		{"query: {n: {slashes: true}}", "query.n.slashes: is for params"},
		{"query: {n: {required: maybe}}", "query.n.required:"},
		{"query: {n: {}}, body: {json: {n: {}}}", "body.json.n: another input has this name"},
		{"body: {json: {}, form: {}}", "body: must have only one"},
		{"body: {charset: klingon}", "body.charset:"},
		{"body: {json_template: {a: '{{b}}'}}", "body.json_template: b is not a declared input"},
		{"body: {json_template: {password: hunter22x9y}}", "body.json_template: looks like a secret"},
		{"body: {multipart: {file: {name: f, from: out}}}", "body.multipart.file.from:"},
		{"base_url: 'https://b.example', body: {multipart: {file: {name: f, from: f}}}", "base_url: a file goes only"},
		{"response: {required_pointers: [items]}", "response.required_pointers[0]:"},
		{"response: {required_pointers: /items}", "response.required_pointers: must be a list"},
		{"response: {format: text, extract_pointer: /a}", "response.format: pointers"},
		{"response: {format: json, allow_empty: true}", "response.format: media_types"},
		{"effect: read, response: {format: text, max_bytes: 2000000}", "response.format: max_bytes"},
		{"effect: read, response: {format: json, max_bytes: 67108865}", "response.max_bytes:"},
		{"response: {fails_when: [{http: 200}]}", "response.fails_when[0].http:"},
		{"response: {fails_when: [{http: 403, pointer: /a}]}", "response.fails_when[0].http:"},
		{"query: {q: {pattern: 'a)|(b'}}", "query.q.pattern:"},
		{"query: {q: {shows: /a}}", "query.q.shows:"},
		{"query: {q: {needs_auth: true}}", "query.q.needs_auth:"},
		{"response: {html: {items: 'a[', fields: {t: {}}}}", "response.html.items:"},
		{"response: {html: {items: a}}", "response.html.fields:"},
		{"response: {html: {limit: 1001, fields: {t: {}}}}", "response.html.limit:"},
		{"response: {html: {fields: {csrf: {}}}}", "response.html.fields.csrf: is named like a credential"},
		{"response: {fails_when: [{equals: 1}]}", "response.fails_when[0]: must have one of"},
		{"response: {media_types: ['*/*']}", "response.format: only a read saves"},
		{"effect: read, response: {redirects: true}", "response.redirects: is for a change"},
		{"effect: read, response: {format: file}", "response.media_types: must list"},
		{"effect: read, response: {media_types: [pdf]}", `response.media_types: "pdf"`},
		{"effect: read, response: {media_types: [a/b], max_bytes: 1073741825}", "response.max_bytes:"},
		{"preflight: [{name: p}]", "preflight[0]: must have either"},
		{"preflight: [{name: p, op: wipe}]", "preflight[0].op: wipe is not a read"},
		{"preflight: [{name: p, path: /p, extract: {t: 'xpath://a'}}]", "preflight[0].extract.t:"},
		{"preflight: [{name: p, path: '/{{step.p.t}}', extract: {t: body}}]", "preflight[0].path: no earlier"},
		{"effect: read, preflight: [{name: p, path: /7/delete}]", "preflight[0].path: a read's steps must be reads"},
		{"query: {p: {type: int}}, pagination: {style: page, send: {query: p}}", "pagination: only a read"},
		{"effect: read, query: {p: {}}, pagination: {style: page, send: {query: p}}", "pagination.send: style page needs an int"},
		{"effect: read, query: {p: {}}, pagination: {style: cursor, send: {query: p}}", "pagination.next: is required"},
		{"effect: read, query: {p: {default: a}}, pagination: {style: cursor, next: /n, send: {query: p}}", "pagination.send: a cursor needs"},
		{"effect: read, query: {p: {type: int}}, pagination: {style: page, send: {body: p}}", "pagination.send: there is no input"},
		{"query: {t: {}}, confirm: {read: lsit, match: {pointer: /a, from: query.t}}", `confirm.read: there is no action "lsit"; did you mean "list"?`},
		{"query: {t: {}}, confirm: {read: wipe, match: {pointer: /a, from: query.t}}", "confirm.read: wipe is not a read"},
		{"query: {t: {}}, confirm: {read: one, match: {pointer: /a, from: query.t}}", "confirm.read: one needs the input id"},
		{"query: {t: {}}, confirm: {read: list, args: {z: '1'}, match: {pointer: /a, from: query.t}}", "confirm.args.z: list has no such input"},
		{"query: {t: {}}, confirm: {read: list, match: {pointer: /a, from: body.t}}", "confirm.match.from:"},
		{"effect: read, query: {t: {}}, confirm: {read: list, match: {pointer: /a, from: query.t}}", "confirm: is for a change"},
	} {
		op := c[0]
		for _, required := range []string{"name: a", "path: /x"} {
			if !strings.HasPrefix(c[0], required[:5]) {
				op += ", " + required
			}
		}
		checkProblem(t, definition(top, op), "operations[0]."+c[1], 4)
	}
	checkProblem(t, definition("", "name: wipe, path: /x"), "operations[3].name: another action", 7)
}

func TestWhatLooksWrongAndIsNot(t *testing.T) {
	for _, op := range []string{
		"query: {key_id: {}, secretname: {}, page_token: {}, 'filter[state]': {}, next: {}}, x-note: anything",
		"preflight: [{name: p, path: /7/edit, extract: {t: body}}], headers: {X-CSRF-Token: '{{step.p.t}}'}, body: {form: {token: {const: '{{step.p.t}}'}}}",
		"body: {json: {query: {const: 'mutation { a(b: {c: {d: 1}}) { e }}'}}}",
		"params: {id: {}}, preflight: [{name: p, op: one, args: {id: '{{id}}'}}]",
		"params: {id: {}}, query: {q: {const: 'id:{{id}}'}}",
	} {
		if _, err := policy.Load(definition("", "name: a, path: /x, "+op)); err != nil {
			t.Errorf("%s: %v", op, err)
		}
	}
}

func TestAllProblemsComeAtOnceInFileOrder(t *testing.T) {
	_, err := policy.Load([]byte(strings.ReplaceAll(`operations:
  - name: a
    Path: x

    efect: read
site:
  name: S
  base_url: https://example.com
`, "\n", "\r\n")))
	var got []string
	for _, p := range types.AsError(err).Issues {
		got = append(got, fmt.Sprint(p.Field, ":", p.Line))
	}
	if want := "[operations[0].path:3 operations[0].efect:5 site.name:7]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

// A definition that loads can be rendered, and each of its excerpts loads as it was.
func FuzzLoad(f *testing.F) {
	f.Add(definition("", "name: a, path: /x, query: {p: {type: int}}, effect: read, pagination: {style: page, first: /, send: {query: p}}"))
	f.Add(definition("", "name: a, path: /x, preflight: [{name: p, op: list, extract: {t: body}}], body: {json: {t: {}}, json_template: [a, '{{t}}']}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := policy.Load(data)
		for i := 0; err == nil && i < len(s.Operations); i++ {
			op := &s.Operations[i]
			_, _ = s.Render(spec.Values{Op: op})
			excerpt := s.Excerpt(op)
			loaded, err := policy.Load(excerpt.JSON())
			if err != nil {
				t.Fatalf("the excerpt of %s: %v", op.Name, err)
			}
			if got, want := string(loaded.YAML()), string(excerpt.YAML()); got != want {
				t.Fatalf("the excerpt of %s loads as\n%s\nwant\n%s", op.Name, got, want)
			}
		}
	})
}
