package runtime_test

import (
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/sites/sandbox"
	"github.com/itda-go/itda/types"
)

const withFiles = `
operations:
  - {name: get, path: /files/report, effect: read, response: {media_types: [application/pdf, "text/*"], max_bytes: 10}}
  - {name: big, path: /big, effect: read, response: {media_types: ["*/*"], max_bytes: 1073741824, allow_empty: true}}
  - {name: attach, method: POST, path: /attach, body: {multipart: {fields: {memo: {}}, file: {name: f, from: file}}}}`

func pdf(status int, body string, header ...string) http.HandlerFunc {
	return answer(status, body, append(header, "Content-Type", "application/pdf")...)
}

// then sends the start of a file of unknown length, and goes on with rest.
func then(rest http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		pdf(200, "%PDF")(w, r)
		_ = http.NewResponseController(w).Flush()
		rest(w, r)
	}
}

func TestAFailedDownloadLeavesNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t, withFiles, nil)
	for name, c := range map[string]struct {
		site http.HandlerFunc
		want types.Code
	}{
		"a sign-in page":   {answer(200, signInPage), types.WrongMediaType},
		"another type":     {answer(200, "{}"), types.WrongMediaType},
		"206":              {pdf(206, "%PDF"), types.PartialAnswer},
		"Content-Range":    {pdf(200, "%PDF", "Content-Range", "bytes 0-3/9"), types.PartialAnswer},
		"a short body":     {pdf(200, "%PDF", "Content-Length", "9"), types.PartialAnswer},
		"a dropped line":   {then(hangUp), types.PartialAnswer},
		"nothing":          {pdf(200, ""), types.EmptyAnswer},
		"announced as big": {pdf(200, "12345678901"), types.TooLarge},
		"endless": {then(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.Copy(w, zeros{})
		}), types.TooLarge},
		"silence": {then(stall), types.Timeout},
		"404":     {pdf(404, "%PDF"), types.NotFound},
		"a removed lock": {then(func(http.ResponseWriter, *http.Request) {
			var locks []string
			for ; locks == nil; time.Sleep(time.Millisecond) {
				locks, _ = filepath.Glob(filepath.Join(w.config.Home, "locks", "transfer-*"))
			}
			_ = os.Remove(locks[0])
		}), types.RequestLeaseLost},
	} {
		t.Run(name, func(t *testing.T) {
			w.define(impatientFor(name) + withFiles)
			must(t, os.RemoveAll(filepath.Join(w.config.Home, "locks")))
			must(t, os.Mkdir(filepath.Join(w.config.Home, "locks"), 0o700))
			w.serve(c.site)
			out := t.TempDir()
			_, err := w.call(runtime.Request{Action: "get", Out: filepath.Join(out, "new")})
			equal(t, "the outcome", types.CodeOf(err), c.want)
			left, _ := os.ReadDir(out)
			equal(t, "the number of things left", len(left), 0)
			equal(t, "the number of requests", len(w.take()), 1)
		})
	}
}

func TestADownloadIsUnpackedUnlessItIsAnArchive(t *testing.T) {
	zipped := func(contents string) string {
		var out strings.Builder
		zip := gzip.NewWriter(&out)
		_, _ = io.WriteString(zip, contents)
		must(t, zip.Close())
		return out.String()
	}
	w := newWorld(t, withFiles, pdf(200, zipped("%PDF"), "Content-Encoding", "gzip"))
	path := w.ok(get).File.Path
	equal(t, "the file", filesIn(t, path)[path], "%PDF")

	w.serve(pdf(200, zipped("%PDF"), "Content-Encoding", "gzip", "Content-Disposition", "attachment; filename=a.pdf.gz"))
	path = w.ok(runtime.Request{Action: "big"}).File.Path
	equal(t, "the archive", filesIn(t, path)[path], zipped("%PDF"))

	w.serve(pdf(200, zipped("12345678901"), "Content-Encoding", "gzip"))
	w.fails(get, types.TooLarge)
	w.serve(pdf(200, zipped("%PDF")[:15], "Content-Encoding", "gzip"))
	w.fails(get, types.PartialAnswer)
}

func TestADownloadGetsASafeName(t *testing.T) {
	w := newWorld(t, withFiles, nil)
	for _, c := range [][2]string{
		{`attachment; filename*=UTF-8''%ED%9A%8C%EC%9D%98%EB%A1%9D.pdf`, "회의록.pdf"},
		{`attachment; filename="회의록.pdf"`, "회의록-2.pdf"},
		{`attachment; filename=%ED%9A%8C%EC%9D%98%EB%A1%9D.pdf`, "회의록-3.pdf"},
		{`attachment; filename=my plan.pdf; size=4`, "my_plan.pdf"},
		{`attachment; filename="../x"`, "x.pdf"},
		{`attachment; filename=".bashrc"`, "bashrc.pdf"},
		{`attachment; filename="CON"`, "_CON.pdf"},
		{`attachment; filename=".."`, "download.pdf"},
		{"attachment; filename=\"a\u202efdp.exe\"", "a_fdp.exe"},
		{"", "report.pdf"},
	} {
		w.serve(pdf(200, "%PDF", "Content-Disposition", c[0]))
		result, path := w.ok(get), filepath.Join(w.config.Home, "files", "s", c[1])
		equal(t, "the manifest", data(result), fmt.Sprintf(`{"path":%q,"bytes":4,"media_type":"application/pdf","sha256":"%x"}`, path, sha256.Sum256([]byte("%PDF"))))
		equal(t, "the file", filesIn(t, path)[path], "%PDF")
	}
	w.serve(answer(200, "<p>x", "Content-Disposition", "Attachment"))
	w.ok(get)
	w.serve(pdf(200, ""))
	equal(t, "an allowed empty file's size", w.ok(runtime.Request{Action: "big"}).File.Bytes, 0)
}

func TestADownloadThatCountsAsAChangeIsSavedOnceApproved(t *testing.T) {
	w := newWorld(t, `operations: [{name: get, path: /f, effect: read, query: {cmd: {const: fileDown}}, response: {media_types: [application/pdf]}}]`, pdf(200, "%PDF"))
	equal(t, "the file's size", w.ok(w.approved(get)).File.Bytes, 4)
	w.serve(answer(200, "<p>No"))
	w.fails(w.approved(get), types.OutcomeUnknown)
	w.saw("GET /f?cmd=fileDown", "GET /f?cmd=fileDown")
}

func TestASlowDownloadIsLimitedBySilenceOnly(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "defaults: {timeout: 5s}"+withFiles, then(func(w http.ResponseWriter, _ *http.Request) {
		for range 26 { // longer than the limit, in steps that a busy machine does not stretch to it
			time.Sleep(200 * time.Millisecond)
			_, _ = io.WriteString(w, "x")
			_ = http.NewResponseController(w).Flush()
		}
	}))
	var done int64
	w.ok(runtime.Request{Action: "big", Progress: func(n, _ int64) { done = n }})
	equal(t, "the progress", done, 30)
}

func writeFile(t testing.TB, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func attach(path string) runtime.Request {
	return runtime.Request{Action: "attach", Inputs: inputs{"file": path}}
}

func TestAnUploadIsBoundToItsBytes(t *testing.T) {
	w := newWorld(t, withFiles, answer(200, "{}"))
	path := writeFile(t, "plan.csv", "approved")
	link := filepath.Join(t.TempDir(), "report\r\n\".csv")
	must(t, os.Symlink(path, link))
	req := w.approved(attach(link))
	a, err := w.Approvals.Get(t.Context(), req.Approval)
	must(t, err)
	hash := fmt.Sprintf("%x", sha256.Sum256([]byte("approved")))
	contains(t, "the review", a.Review(), "8 bytes", hash, path)

	must(t, os.WriteFile(path, []byte("swapped!"), 0o600))
	equal(t, "the reason", w.fails(req, types.ApprovalExpired).Reason, "file_changed")
	must(t, os.WriteFile(path, []byte("approved"), 0o600))
	w.fails(req, types.ApprovalExpired)
	w.ok(w.approved(req))
	contains(t, "the body", w.saw("POST /attach")[0].body, "\r\n\r\napproved\r\n--", `filename="report%0D%0A%22.csv"`)
	equal(t, "the logged hash", w.lastRecord().FileSHA256, hash)

	own := filepath.Join(t.TempDir(), "notes.txt")
	must(t, os.Symlink(filepath.Join(w.config.Home, "audit.jsonl"), own))
	for _, path := range []string{own, t.TempDir(), path + ".missing", ""} {
		w.fails(attach(path), types.BadRequest)
	}
}

func TestAFileThatChangesOnTheWayStopsTheUpload(t *testing.T) {
	t.Parallel()
	path := writeFile(t, "big.bin", "")
	must(t, os.Truncate(path, 48<<20))
	arrived := make(chan string, 1)
	site := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		info, _ := os.Stat(path)
		file, _ := os.OpenFile(path, os.O_WRONLY, 0)
		_, _ = file.WriteAt([]byte("unapproved"), 47<<20)
		_ = file.Close()
		_ = os.Chtimes(path, info.ModTime(), info.ModTime())
		body, _ := io.ReadAll(r.Body)
		arrived <- string(body)
	}))
	defer site.Close()
	w := newWorld(t, withFiles, nil)
	w.defineAt(site.URL, withFiles)
	equal(t, "the reason", w.fails(w.approved(attach(path)), types.OutcomeUnknown).Reason, "file_changed")
	equal(t, "whether other bytes arrived", strings.Contains(<-arrived, "unapproved"), false)
}

func TestAWorkingDayOnTheSandbox(t *testing.T) {
	site := sandbox.New()
	w := newWorld(t, oneRead, site.ServeHTTP)
	w.install("sandbox", sandbox.Spec(w.server.URL))
	w.env["ITDA_SECRET__SANDBOX__DEFAULT__SESSION"] = signInToSandbox(t, w.server.URL)

	notice := runtime.Request{Action: "sandbox.post-notice", Inputs: inputs{"title": " "}}
	w.fails(w.approved(notice), types.SiteRejected)
	notice.Inputs = inputs{"title": "점심 & café"}
	w.ok(w.approved(notice))
	contains(t, "the board", data(w.ok(runtime.Request{Action: "sandbox.read-board"})), `"id":"9","title":"점심 & café"`)

	content := strings.Repeat("\x00\xff\r\n--", 100_000)
	w.ok(w.approved(runtime.Request{Action: "sandbox.attach-file", Inputs: inputs{"id": 9, "file": writeFile(t, "계획.bin", content)}}))
	file := w.ok(runtime.Request{Action: "sandbox.get-attachment", Inputs: inputs{"file_id": 2}}).File
	equal(t, "the file", filepath.Base(file.Path)+" "+file.SHA256, fmt.Sprintf("계획.bin %x", sha256.Sum256([]byte(content))))
	w.fails(runtime.Request{Action: "sandbox.attach-file", Inputs: inputs{"id": 9, "file": file.Path}}, types.ApprovalRequired)
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}

// BenchmarkGibibyte moves 1 GiB each way, and reports the most memory that the
// process has held, the site's included. Run it with -run '^$'.
func BenchmarkGibibyte(b *testing.B) {
	const size = 1 << 30
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if n, _ := io.Copy(io.Discard, r.Body); n < size {
			_, _ = io.CopyN(w, zeros{}, size)
		}
	}))
	defer site.Close()
	w := newWorld(b, withFiles, nil)
	w.defineAt(site.URL, withFiles)
	path := writeFile(b, "big.bin", "")
	must(b, os.Truncate(path, size))
	measure := func(move func()) func(*testing.B) {
		return func(b *testing.B) {
			b.SetBytes(size)
			for b.Loop() {
				move()
			}
			status, err := os.ReadFile("/proc/self/status")
			if err != nil {
				b.Skip("peak memory is read from /proc")
			}
			_, peak, _ := strings.Cut(string(status), "VmHWM:")
			kilobytes, _ := strconv.ParseFloat(strings.Fields(peak)[0], 64)
			b.ReportMetric(kilobytes*1024/1e6, "peak-MB")
		}
	}
	b.Run("download", measure(func() { must(b, os.Remove(w.ok(runtime.Request{Action: "big"}).File.Path)) }))
	b.Run("upload", measure(func() { w.ok(w.approved(attach(path))) }))
}

// signInToSandbox fills in the site's form, and returns the session as a Cookie header.
func signInToSandbox(t *testing.T, base string) string {
	jar, _ := cookiejar.New(nil)
	client := http.Client{Jar: jar}
	resp, err := client.Get(base + "/login")
	must(t, err)
	page, _ := io.ReadAll(resp.Body)
	must(t, resp.Body.Close())
	token, _ := extract.New(resp.Request.URL, resp.Header, page).Value(nil, "css:input[name=_csrf]@value")
	resp, err = client.PostForm(base+"/login", url.Values{"username": {sandbox.User}, "password": {sandbox.Password}, "_csrf": {token}})
	must(t, err)
	must(t, resp.Body.Close())
	return resp.Request.Header.Get("Cookie")
}
