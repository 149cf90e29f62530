//go:build linux

package cli_test

import (
	"bufio"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/spec"
)

const (
	memoryCap      = 512e6
	maxDescription = 32 << 20 // of an OpenAPI document, as docs/limits.md gives it
)

// A flood writes a text that may be too large to keep.
type flood func(w io.Writer)

// repeated is head, then as many units as fit in size, then tail. A # in the
// unit is its number.
func repeated(size int, head, unit, tail string) flood {
	return func(w io.Writer) {
		out := bufio.NewWriter(w)
		defer out.Flush()
		left, _ := out.WriteString(head)
		left = size - left - len(tail)
		for i := 0; ; i++ {
			piece := unit
			if strings.Contains(unit, "#") {
				piece = strings.ReplaceAll(unit, "#", strconv.Itoa(i))
			}
			if left -= len(piece); left < 0 {
				break
			}
			if _, err := out.WriteString(piece); err != nil {
				return
			}
		}
		_, _ = out.WriteString(tail)
	}
}

func literal(text string) flood { return func(w io.Writer) { _, _ = io.WriteString(w, text) } }

func nested(depth int, open, core, shut string) string {
	return strings.Repeat(open, depth) + core + strings.Repeat(shut, depth)
}

// withinMemory runs a command, which must stay under the cap, end with code and
// say why. With -v it prints what the command took.
func (h *faultHome) withinMemory(code types.Code, why string, args ...string) {
	h.Helper()
	cmd, peak := h.process(args...), 0
	e := h.watch(cmd, func() {
		if peak = max(peak, peakMemory(cmd.Process.Pid)); peak > memoryCap && !underRace() {
			_ = cmd.Process.Kill() // as a container's limit would
		}
	})
	h.Logf("%d MB, %v of CPU", peak/1e6, (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Round(10*time.Millisecond))
	if failure := e.failure(); failure.Code != code || !strings.Contains(e.stderr+e.stdout, why) || code != types.OK && failure.Remedy == "" {
		h.Errorf("want %s and %q, got exit %d: %s", code, why, e.exit, e)
	}
}

// peakMemory is 0 for a process that has ended. What wait reports will not do:
// it starts from the peak of the parent.
func peakMemory(pid int) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	var kib int
	_, _ = fmt.Sscan(peak, &kib)
	return kib << 10
}

func underRace() bool {
	info, _ := debug.ReadBuildInfo()
	return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// bomb runs a case. The wide ones take seconds each, and are there for the cap
// alone, which the race detector's own memory would break.
func bomb(t *testing.T, name string, test func(*faultHome)) {
	t.Run(name, func(t *testing.T) {
		if strings.HasPrefix(name, "wide") && (testing.Short() || underRace()) {
			t.Skip("make test-slow runs this case")
		}
		t.Parallel()
		test(newFaultHome(t, t.TempDir()))
	})
}

func serving(mediaType string, body flood) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", mediaType)
		body(w)
	}
}

func gzipped(site http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		packer, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
		defer packer.Close()
		site(struct {
			io.Writer
			headWriter
		}{packer, w}, r)
	}
}

type headWriter interface {
	Header() http.Header
	WriteHeader(int)
}

// dripping sends start and then a byte at a time, for as long as the caller stays.
func dripping(start string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		_ = conn.SetDeadline(time.Now().Add(hangGuard))
		for _, err := io.WriteString(conn, start); err == nil; _, err = io.WriteString(conn, "1") {
			time.Sleep(20 * time.Millisecond)
		}
	}
}

func TestSlowAHostileAnswerStaysWithinMemory(t *testing.T) {
	const endless, most = 1 << 40, net.MaxAnswer
	json := func(body flood) http.HandlerFunc { return serving("application/json", body) }
	xml := func(body flood) http.HandlerFunc { return serving("application/xml", body) }
	htmlPage := func(body flood) http.HandlerFunc { return serving("text/html; charset=utf-8", body) }
	const asJSON, asXML, asFile, asRows = "{format: json}", "{format: xml}", "{media_types: [application/json]}", "{html: {items: p, fields: {a: {}, b: {selector: b}}}}"
	rows := func(items, field string) string {
		return fmt.Sprintf("{html: {items: %q, fields: {a: {selector: %q}}}}", items, field)
	}
	fields := ""
	for i := range 40 {
		fields += fmt.Sprintf("f%d: {attribute: x}, ", i)
	}
	for _, c := range []struct {
		name, response string
		site           http.HandlerFunc
		code           types.Code
		why            string
	}{
		{"endless", asJSON, json(repeated(endless, "[", "0,", "")), types.TooLarge, "8 MiB"},
		{"endless file", asFile, json(repeated(endless, "", strings.Repeat("0", 999), "")), types.TooLarge, ""},
		{"endless headers", asJSON, func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("X", strings.Repeat("x", 2<<20)) }, types.RequestFailed, "no whole answer"},
		{"dripping headers", asJSON, dripping("HTTP/1.1 200 OK\r\nX: "), types.Timeout, "within"},
		{"dripping body", asJSON, dripping("HTTP/1.1 200 OK\r\n\r\n["), types.Timeout, "within"},
		{"compression bomb", asJSON, gzipped(json(repeated(endless, "", strings.Repeat(" ", 999), ""))), types.TooLarge, "8 MiB"},
		{"compression bomb as a file", asFile, gzipped(json(repeated(endless, "", strings.Repeat(" ", 999), ""))), types.TooLarge, "the file is larger"},

		{"deep JSON", asJSON, json(repeated(most, "", "[", "")), types.TooLarge, "256 levels"},
		{"deep XML", asXML, xml(repeated(most, "", "<a>", "")), types.TooLarge, "256 levels"},
		{"deep HTML", asRows, htmlPage(repeated(1<<19, "", "<div>", "")), types.TooLarge, "512 elements"},
		{"deep embedded data", "{ssr_json: auto}", htmlPage(repeated(most, "<script id=__NEXT_DATA__>", "[", "</script>")), types.TooLarge, "256 levels"},
		{"XML entity bomb", asXML, xml(literal(`<!DOCTYPE a [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;&a;">]><a>&b;</a>`)), types.ResponseMismatch, "well-formed"},
		{"backtracking selector", rows("p "+strings.Repeat("div ", 60)+"b", ""), htmlPage(repeated(1<<18, "", nested(400, "<div>", "<b>x</b>", "</div>"), "")), types.ResponseMismatch, "selector"},
		{"backtracking :has", rows("div"+nested(25, ":has(div", " p", ")"), ""), htmlPage(repeated(1<<18, "", nested(400, "<div>", "x", "</div>"), "")), types.ResponseMismatch, "selector"},

		{"wide numbers", asJSON, json(repeated(most, "[", "0,", "0]")), types.TooLarge, "2000000 values"},
		{"widest list", asJSON, json(repeated(3*jsontree.MaxValues-9, "[", "{},", "0]")), types.OK, ""},
		{"widest object", asJSON, json(repeated(most, "{", `"#":0,`, `"a":0}`)), types.OK, ""},
		{"wide and deep", asJSON, json(repeated(most/4, "[", nested(250, "[", "", "]")+",", "0]")), types.OK, ""},
		{"wide XML", asXML, xml(repeated(most, "<rss><channel>", "<item/>", "</channel></rss>")), types.TooLarge, "elements"},
		{"widest feed", asXML, xml(repeated(most, "<rss><channel>", "<item><summary>"+strings.Repeat("a", 40)+"</summary></item>", "</channel></rss>")), types.OK, ""},
		{"widest XML tag", asXML, xml(repeated(most, "<rss ", `a="" `, "/>")), types.OK, ""},
		{"wide HTML", asRows, htmlPage(repeated(most, "", "<p a b c>", "")), types.TooLarge, "1000000 elements"},
		{"wide HTML tag", asRows, htmlPage(repeated(most, "<p ", "a# ", ">")), types.TooLarge, "1000000 elements"},
		{"widest page", asRows, htmlPage(repeated(3*page.MaxNodes, "", "<p>", "")), types.TooLarge, "too long"},
		{"wide records", "{html: {items: p, fields: {" + fields + "}}}", htmlPage(repeated(most/4, "", "<p a b c>", "")), types.TooLarge, "too long"},
		{"wide records in records", rows("div", strings.Repeat("div:nth-of-type(1) ", 30)), htmlPage(repeated(1<<20, "", nested(500, "<div>", "x", "</div>"), "")), types.TooLarge, "too long"},
		{"wide body tags", asRows, htmlPage(repeated(most/2, "<p>", "<body a#>", "")), types.TooLarge, "tags open"},
		{"wide stray end tags", asRows, htmlPage(repeated(most, "<p>"+strings.Repeat("<span>", 500), "</x>", "")), types.TooLarge, "tags open"},
		{"wide copies of a link", asRows, htmlPage(repeated(1<<20, "<p><a "+fields+">", "<p>x", "")), types.TooLarge, "tags open"},
	} {
		bomb(t, c.name, func(h *faultHome) {
			site := httptest.NewServer(c.site)
			defer site.Close()
			timeout := hangGuard
			if c.code == types.Timeout {
				timeout = time.Second
			}
			h.install(fmt.Sprintf("{site: {name: a, base_url: %q}, defaults: {timeout: %v}, operations: [{name: get, path: /, effect: read, response: %s}]}", site.URL, timeout, c.response))
			if h.withinMemory(c.code, c.why, "call", "a.get"); h.size("files") > 0 && len(h.files("files")) > 0 {
				h.Error("a part of the file was kept")
			}
		})
	}
}

func TestSlowAHostilePageIsDraftedWithinMemory(t *testing.T) {
	for _, c := range []struct {
		name string
		body flood
		code types.Code
		why  string
	}{
		{"wide list", repeated(net.MaxAnswer/2, "<ul>", "<li><a href=/#>a#</a>", ""), types.NoActions, "100000 elements"},
		{"widest page", repeated(899_000, "<title>a</title>", "<p a b c>", ""), types.OK, ""},
	} {
		bomb(t, c.name, func(h *faultHome) {
			site := httptest.NewServer(serving("text/html", c.body))
			defer site.Close()
			h.withinMemory(c.code, c.why, "draft", "page", site.URL)
		})
	}
}

func TestSlowAHostileFileStaysWithinMemory(t *testing.T) {
	const (
		validate, fromAPI, fromHAR = "spec validate", "draft openapi", "draft har"

		site     = "site: {name: a, base_url: 'http://127.0.0.1:1'}\n"
		get      = site + "operations: [{name: get, path: /, effect: read}]\n"
		getJSON  = `{"site": {"name": "a", "base_url": "http://127.0.0.1:1"}, "operations": [{"name": "get", "path": "/"}`
		api      = `{"openapi": "3.0.0", "servers": [{"url": "http://127.0.0.1:1"}], "paths": {"/a": {"get": {}}`
		apiYAML  = "openapi: 3.0.0\nservers: [{url: 'http://127.0.0.1:1'}]\npaths:\n  /a: {get: {}}\n"
		recorded = `{"log": {"entries": [`
	)
	const action = `  - name: get-#
    desc: Lists the things of one owner, newest first
    path: /owners/{owner}/things-#
    effect: read
    params:
      owner: {required: true, desc: Whose things}
    query:
      state: {enum: [open, closed, all], default: open}
      page: {type: int, default: 1}
    response: {required_pointers: [/0/id]}
`
	var mapping, definition strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&mapping, " k%d: 0\n", i)
	}
	for i := range spec.MaxOperations {
		definition.WriteString(strings.ReplaceAll(action, "#", strconv.Itoa(i)))
	}
	laughs := "x-0: &a0 [a, a, a, a, a, a, a, a, a]\n"
	for i := 1; i < 30; i++ {
		laughs += fmt.Sprintf("x-%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	for _, c := range []struct {
		name, command string
		file          flood
		code          types.Code
		why           string
	}{
		{"deep flow YAML", validate, repeated(100_000, "a: ", "[", ""), types.DataInvalid, "128 levels"},
		{"deep block YAML", validate, repeated(100_000, "", "- ", "a"), types.DataInvalid, "128 levels"},
		{"deep JSON", validate, literal(nested(5000, "[", "", "]")), types.DataInvalid, "128 levels"},
		{"alias bomb", validate, literal(get + laughs), types.DataInvalid, "aliases"},
		{"alias bomb in a description", fromAPI, literal(apiYAML + laughs), types.DataInvalid, "aliases"},
		{"definition over the limit", validate, repeated(spec.MaxBytes+9, get, "\n", ""), types.DataInvalid, "16 MiB"},
		{"deep recording", fromHAR, repeated(8<<20, recorded, "[", ""), types.DataInvalid, "256 levels"},

		{"wide YAML line", validate, repeated(2<<20-999, get+"x-a: [", "0,", "0]"), types.DataInvalid, "too many values"},
		{"wide YAML list", validate, repeated(4<<20-999, get+"x-a:\n", "- a\n", ""), types.DataInvalid, "too many values"},
		{"wide YAML mappings", validate, repeated(20*mapping.Len()+999, get, "x-#:\n"+mapping.String(), ""), types.DataInvalid, "JSON"},
		{"wide YAML under a long key", validate, repeated(1<<19, get+"x-"+strings.Repeat("a", 1<<18)+":\n", "- a\n", ""), types.DataInvalid, "JSON"},
		{"wide empty YAML values", validate, repeated(1<<19, get+"x-a:\n", "-\n", ""), types.DataInvalid, "JSON"},
		{"widest YAML line", validate, repeated(999_000, get+"x-a: [", "0,", "0]"), types.OK, ""},
		{"widest YAML text", validate, repeated(spec.MaxBytes, get+"x-a: |\n", "  a\n", ""), types.OK, ""},
		{"widest YAML definition", validate, literal(site + "operations:\n" + definition.String()), types.OK, "5000 actions"},
		{"wide JSON", validate, repeated(spec.MaxBytes, getJSON+`], "x-a": [`, "0,", "0]}"), types.DataInvalid, "2000000 values"},
		{"wide operations", validate, repeated(2<<20, getJSON, ",{}", "]}"), types.DataInvalid, "too many keys"},
		{"wide inputs", validate, repeated(8<<20, getJSON+`, {"name": "a", "path": "/", "query": {"a": {}`, `,"k#":{}`, "}}]}"), types.DataInvalid, "too many keys"},
		{"wide unknown keys", validate, repeated(8<<20, getJSON+"]", `,"k#":0`, "}"), types.DataInvalid, "and 999 more"},
		{"wide description", fromAPI, repeated(maxDescription, api+`}, "x": [`, "0,", "0]}"), types.DataInvalid, "2000000 values"},
		{"widest description", fromAPI, repeated(maxDescription, api, `, "/things#": {"get": {"summary": "`+strings.Repeat("Lists things. ", 300)+`"}}`, "}}"), types.OK, ""},
		{"wide entry in a recording", fromHAR, repeated(64<<20, recorded+`{"x": [`, "0,", "0]}]}}"), types.DataInvalid, "2000000 values"},
		{"wide recording", fromHAR, repeated(64<<20, recorded, "{},", "{}]}}"), types.DataInvalid, "50000 requests"},
	} {
		bomb(t, c.name, func(h *faultHome) {
			file, err := os.Create(h.path("input"))
			h.must(err)
			c.file(file)
			h.must(file.Close())
			h.withinMemory(c.code, c.why, append(strings.Fields(c.command), file.Name())...)
		})
	}
}

func TestDeepGraphQLIsNotSent(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("it was sent") }))
	defer site.Close()
	h := newFaultHome(t, t.TempDir())
	h.install(fmt.Sprintf("{site: {name: a, base_url: %q}, operations: [{name: query, method: POST, path: /graphql, effect: read, body: {json: {query: {}}}}]}", site.URL))
	h.withinMemory(types.EffectUnknown, "", "call", "a.query", "--query", nested(40_000, "{a", "", "}"))
}
