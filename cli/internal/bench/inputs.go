//go:build linux

package main

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/itda-go/itda/runtime/audit"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/har"
)

// usualActions is the size of an ordinary site.
const usualActions = 10

const definitionHead = `site: {name: %[1]s, base_url: "%[2]s"}
auth:
  - {name: key, kind: header, header: X-Api-Key, value_from: "store:%[1]s/api-key"}
operations:
  - name: list-notices
    desc: List the notices
    path: /api/notices
    effect: read
    auth: key
    response: {format: json, required_pointers: [/items]}
  - name: read-board
    desc: Read the notice board
    path: /notices
    effect: read
    response: &table
      format: html
      html:
        items: tr.notice
        fields: &fields
          id: {selector: td.id}
          title: {selector: td.title a, required: true}
          author: {selector: td.author}
          date: {selector: td.date}
          views: {selector: td.views}
  - name: read-links
    desc: Read the notice board, with each notice's link
    path: /notices
    effect: read
    response:
      format: html
      html:
        items: tr.notice
        fields:
          <<: *fields
          link: {selector: td.title a, attribute: href}
  - name: read-drawn
    desc: Read the notice board that a script draws
    path: /drawn
    effect: read
    response: *table
`

const otherAction = `  - name: list-%[1]s
    desc: List the %[1]s of a team
    path: /api/teams/{team}/%[1]s
    effect: read
    auth: key
    params:
      team: {type: int}
    query:
      q: {type: string, desc: Text that the title holds}
    response: {format: json, required_pointers: [/items]}
`

func definition(name, address string, actions int) []byte {
	yaml := fmt.Appendf(nil, definitionHead, name, address)
	for i := range actions - 4 {
		yaml = fmt.Appendf(yaml, otherAction, noun(i))
	}
	return yaml
}

// noun returns a route's word for each number; digits would read as an id.
func noun(i int) string {
	return "x" + strings.Map(func(digit rune) rune { return digit - '0' + 'q' }, fmt.Sprint(i)) + "s"
}

const documentHead = `openapi: 3.0.3
info: {title: Board, version: "1"}
servers: [{url: "%s"}]
paths:
  /api/notices:
    get: {operationId: listNotices, summary: List the notices, responses: {"200": {description: The notices}}}
`

const otherPath = `  /api/teams/{team}/%[1]s:
    get:
      operationId: list-%[1]s
      summary: List the %[1]s of a team
      parameters:
        - {name: team, in: path, required: true, schema: {type: integer}}
        - {name: q, in: query, description: Text that the title holds, schema: {type: string}}
      responses:
        "200":
          description: The %[1]s
          content: {application/json: {schema: {type: object, required: [items], properties: {items: {type: array, items: {type: object}}}}}}
`

// document describes the site in OpenAPI.
func document(address string, operations int) []byte {
	yaml := fmt.Appendf(nil, documentHead, address)
	for i := range operations - 1 {
		yaml = fmt.Appendf(yaml, otherPath, noun(i))
	}
	return yaml
}

// recording is a HAR file of so many calls, to so many different lists of so many records.
func recording(calls, lists, records int) []byte {
	answer := har.Body{Type: "application/json", Data: listJSON(records)}
	entries := make([]har.Entry, calls)
	for i := range entries {
		entries[i] = har.Entry{
			Started: time.Unix(int64(i), 0), Kind: "fetch",
			Request: har.Request{
				Method: http.MethodGet,
				URL:    fmt.Sprintf("https://board.test/api/teams/%d/%s?q=word%[1]d", 100+i, noun(i%lists)),
				Header: http.Header{"X-Api-Key": {apiKey}},
			},
			Response: har.Response{Status: http.StatusOK, Body: answer},
		}
	}
	return har.Encode(entries)
}

// writeLog gives a data directory an audit log of so many calls, far sooner than
// making them would. `itda audit --verify` shows that it is a true one.
func writeLog(home string, records int) {
	file := must(os.Create(filepath.Join(home, audit.FileName)))
	out := bufio.NewWriter(file)
	zeros := strings.Repeat("0", 2*sha256.Size)
	r := audit.Record{
		At: time.Now().UTC().Truncate(time.Millisecond), Kind: audit.Call, Site: "board", Action: "list-notices",
		Effect: types.Read, Account: types.DefaultAccount, Inputs: []string{}, InputsDigest: zeros,
		Outcome: string(types.OK), HTTPStatus: http.StatusOK, Prev: zeros,
	}
	for range records {
		r.Seq++
		line := must(json.Marshal(r))
		sum := sha256.Sum256(line)
		r.Prev = hex.EncodeToString(sum[:])
		fmt.Fprintf(out, `%s,"hash":"%s"}`+"\n", line[:len(line)-1], r.Prev)
	}
	check(out.Flush())
	check(file.Sync()) // or the disk would be busy with it during the samples
	check(file.Close())
}
