package stdio_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/itda-go/itda/mcp/internal/stdio"
)

func FuzzTheSessionOutlivesAnyLine(f *testing.F) {
	f.Add("\ufeff{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}\r\n[]\n{")
	f.Fuzz(func(t *testing.T, lines string) {
		const last = "the last message, which no fuzzer will guess"
		var out bytes.Buffer
		conn := stdio.New(t.Context(), strings.NewReader(lines+"\n"+`{"jsonrpc":"2.0","method":"`+last+`"}`), &out)
		defer conn.Close()
		_, _ = conn.Connect(t.Context())
		for {
			message, err := conn.Read(t.Context())
			if err != nil {
				t.Fatal("the session ended")
			}
			if req, ok := message.(*jsonrpc.Request); ok && req.Method == last {
				break
			}
		}
		for line := range bytes.Lines(out.Bytes()) {
			if !json.Valid(line) {
				t.Errorf("it answered %q", line)
			}
		}
	})
}
