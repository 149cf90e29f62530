package har

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/itda-go/itda/types"
)

// The format as it is written. Viewers insist on the sizes and timings, for
// which -1 and 0 mean unknown.
type (
	fileLog struct {
		Version string `json:"version"`
		Creator struct {
			Name    string `json:"name"`
			Version string `json:"version"`
		} `json:"creator"`
		Entries []fileEntry `json:"entries"`
	}
	fileEntry struct {
		Started  string          `json:"startedDateTime"`
		Time     int             `json:"time"`
		Kind     string          `json:"_resourceType,omitempty"`
		Request  fileRequest     `json:"request"`
		Response fileResponse    `json:"response"`
		Cache    struct{}        `json:"cache"`
		Timings  json.RawMessage `json:"timings"`
	}
	fileRequest struct {
		Method string `json:"method"`
		URL    string `json:"url"`
		fileMessage
		Query    [0]filePair `json:"queryString"`
		PostData *fileBody   `json:"postData,omitempty"`
	}
	fileResponse struct {
		Status     int    `json:"status"`
		StatusText string `json:"statusText"`
		fileMessage
		Content  fileBody `json:"content"`
		Redirect string   `json:"redirectURL"`
	}
	fileMessage struct {
		HTTPVersion string      `json:"httpVersion"`
		Headers     []filePair  `json:"headers"`
		Cookies     [0]filePair `json:"cookies"`
		HeadersSize int         `json:"headersSize"`
		BodySize    int         `json:"bodySize"`
	}
	fileBody struct {
		Size     int        `json:"size"`
		Type     string     `json:"mimeType"`
		Text     string     `json:"text,omitempty"`
		Encoding string     `json:"encoding,omitempty"`
		Params   []filePair `json:"params,omitempty"`
	}
	filePair struct {
		Name     string `json:"name"`
		Value    string `json:"value"`
		FileName string `json:"fileName,omitempty"`
	}
)

// Encode writes entries as a HAR 1.2 file, which [Parse] reads back.
func Encode(entries []Entry) []byte {
	log := fileLog{Version: "1.2", Entries: make([]fileEntry, len(entries))}
	log.Creator.Name, log.Creator.Version = "itda", types.Version
	for i, e := range entries {
		answer := e.Response
		log.Entries[i] = fileEntry{
			Started:  e.Started.UTC().Format(time.RFC3339Nano),
			Kind:     e.Kind,
			Request:  writeRequest(e.Request),
			Response: fileResponse{answer.Status, http.StatusText(answer.Status), writeMessage(answer.Header), writeBody(answer.Body), answer.Header.Get("Location")},
			Timings:  json.RawMessage(`{"send":0,"wait":0,"receive":0}`),
		}
	}
	var file bytes.Buffer
	enc := json.NewEncoder(&file)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(map[string]fileLog{"log": log}) // these types always marshal
	return file.Bytes()
}

func writeRequest(r Request) fileRequest {
	written := fileRequest{Method: r.Method, URL: r.URL, fileMessage: writeMessage(r.Header)}
	if r.Body.Type != "" || len(r.Body.Data) > 0 || len(r.Params) > 0 {
		written.PostData = new(writeBody(r.Body))
		for _, p := range r.Params {
			written.PostData.Params = append(written.PostData.Params, filePair(p))
		}
	}
	return written
}

func writeMessage(h http.Header) fileMessage {
	m := fileMessage{HTTPVersion: "HTTP/1.1", Headers: []filePair{}, HeadersSize: -1, BodySize: -1}
	for _, name := range slices.Sorted(maps.Keys(h)) {
		for _, value := range h[name] {
			m.Headers = append(m.Headers, filePair{Name: name, Value: value})
		}
	}
	return m
}

func writeBody(b Body) fileBody {
	if utf8.Valid(b.Data) {
		return fileBody{Size: len(b.Data), Type: b.Type, Text: string(b.Data)}
	}
	return fileBody{Size: len(b.Data), Type: b.Type, Text: base64.StdEncoding.EncodeToString(b.Data), Encoding: "base64"}
}
