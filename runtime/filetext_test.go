package runtime_test

import (
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/internal/pdftext/pdftest"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/text"
)

func attached(name, contentType, body string, header ...string) http.HandlerFunc {
	header = append(header, "Content-Type", contentType, "Content-Disposition", "attachment; filename="+name)
	return answer(200, body, header...)
}

func fileText(r *runtime.Result) string {
	written, _ := jsontree.Child(r.Data, "text")
	return jsontree.Text(written)
}

func TestTheTextOfAFile(t *testing.T) {
	const key, unknown = "k8Jq2mZx7Lp4Vw9Rt3Yb", "application/octet-stream"
	w := newWorld(t, withFiles, nil)
	for _, c := range []struct{ name, contentType, body, want string }{
		{"a.txt", "text/plain", "It opens with " + key, "It opens with [private]"},
		{"a.csv", "text/csv", "\ufeffitem,qty\r\nrope,3\r\n", "item,qty\r\nrope,3\r\n"},
		{"a.csv", "text/csv; charset=windows-1252", "caf\xe9", "café"},
		{"a.csv", unknown, "\xff\xfea\x00,\x00\xe9\x00", "a,é"},
		{"a.csv", unknown, "user; Password\n\"ann\";hunter2\n\"bo\";\n", "user; Password\nann;[private]\n\"bo\";\n"},
		{"a.html", "text/html", "<title>T</title><h1>Fees</h1><p hidden>no<p>Ten<script>no</script>", "# Fees\n\nTen"},
		{"a.bin", unknown, string(pdftest.Page("BT /F 9 Tf (Code " + key + ") Tj ET")), "Code [private]\n"},
	} {
		w.serve(attached(c.name, c.contentType, c.body, "Set-Cookie", "session="+key))
		result := w.ok(runtime.Request{Action: "big", Inputs: inputs{"text": "true"}, Out: t.TempDir()})
		equal(t, "the text", fileText(result), c.want)
		equal(t, "the saved file", filesIn(t, result.File.Path)[result.File.Path], c.body)

		later, _, err := w.ok(runtime.Request{Action: "big"}).FileText(t.Context())
		must(t, err)
		equal(t, "the text when asked for later", later, c.want)
	}
}

func TestAFileInAnUnnamedEncodingSaysSo(t *testing.T) {
	w := newWorld(t, withFiles, attached("a.csv", "text/csv", "caf\xe9"))
	req := runtime.Request{Action: "big", Text: true}
	contains(t, "incomplete", w.ok(req).Meta.Incomplete, "response.charset")

	w.define(strings.Replace(withFiles, "allow_empty: true", "charset: windows-1252", 1))
	named := w.ok(req)
	equal(t, "the text", fileText(named)+named.Meta.Incomplete, "café")
}

func TestAFileWithNoTextSaysWhereItIs(t *testing.T) {
	w := newWorld(t, withFiles, nil)
	for _, c := range []struct {
		contentType, body string
		code              types.Code
	}{
		{"image/png", "\x89PNG\r\n\x1a\n\x00\x00", types.DataInvalid},
		{"application/pdf", "%PDF-1.4 and no more", types.DataInvalid},
		{"text/plain", strings.Repeat("x", 8<<20+1), types.TooLarge},
	} {
		w.serve(attached("a", c.contentType, c.body))
		out := t.TempDir()
		contains(t, "the remedy", w.fails(runtime.Request{Action: "big", Text: true, Out: out}, c.code).Remedy, out)
	}
}

func TestALongFileIsPagedAndSearched(t *testing.T) {
	whole := strings.Repeat("rope,3\n", 500) + "anchor,1\n"
	w := newWorld(t, withFiles, attached("a.csv", "text/csv", whole))
	var read string
	for req := (runtime.Request{Action: "big", Text: true, MaxBytes: 1500}); read == "" || req.Next != ""; {
		result := w.ok(req)
		read, req.Next = read+fileText(result), result.Meta.Next
	}
	equal(t, "the pieces", strings.ReplaceAll(read, text.CutMark, ""), whole)
	w.saw("GET /big")

	found := w.ok(runtime.Request{Action: "big", Find: "anchor"})
	equal(t, "whether little was kept", len(fileText(found)) < 200, true)
	contains(t, "what was found", fileText(found), "anchor,1", text.CutMark)

	must(t, os.WriteFile(found.File.Path, []byte("another file"), 0o600))
	_, _, err := found.FileText(t.Context())
	equal(t, "reading a replaced file", types.CodeOf(err), types.Conflict)
}

func TestADownloadHoldsUpNoOtherRead(t *testing.T) {
	began, other := make(chan struct{}), make(chan struct{})
	w := newWorld(t, withFiles, routes(map[string]http.HandlerFunc{
		"/files/report": pdf(200, "%PDF"),
		"/big": then(func(w http.ResponseWriter, _ *http.Request) {
			close(began)
			<-other
			_, _ = io.WriteString(w, "end")
		}),
	}))
	var slow sync.WaitGroup
	slow.Go(func() {
		_, err := w.call(runtime.Request{Action: "big"})
		equal(t, "the slow download", types.CodeOf(err), types.OK)
	})
	<-began
	w.ok(get)
	close(other)
	slow.Wait()
}
