//go:build linux

package cli_test

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/itda-go/itda/setup/health"
)

func TestDoctorNamesADamagedFileAndNothingDeletesIt(t *testing.T) {
	overwrite := func(from func(size int) int) func([]byte) []byte {
		return func(data []byte) []byte {
			copy(data[from(len(data)):], bytes.Repeat([]byte{0xff}, diskPage))
			return data
		}
	}
	for _, file := range []string{"itda.db", "vault.sealed", "specs/notes/spec.yaml"} {
		for how, damage := range map[string]func([]byte) []byte{
			"emptied":                   func([]byte) []byte { return nil },
			"cut short":                 func(data []byte) []byte { return data[:len(data)/2] },
			"zeroed":                    func(data []byte) []byte { return make([]byte, len(data)) },
			"overwritten at its start":  overwrite(func(int) int { return 0 }),
			"overwritten in its middle": overwrite(func(size int) int { return size / 2 }),
		} {
			t.Run(file+" "+how, func(t *testing.T) {
				t.Parallel()
				h, _ := newNotesHome(t, t.TempDir())
				h.signIn("a-key")
				damaged := damage([]byte(h.files("")[file]))
				h.must(os.WriteFile(h.path(file), damaged, 0o600))
				before := h.files("")

				// What a person is likely to try first.
				for _, command := range []string{"ls", "call notes.whoami", "accounts", "check notes", "fsck"} {
					if e := h.run("", strings.Fields(command)...); strings.Contains(e.stderr, "error[") && e.failure().Remedy == "" {
						t.Errorf("itda %s gives no remedy: %s", command, e)
					}
				}
				var diagnosis struct{ Checks []health.Finding }
				doctor := h.run("", "doctor", "--json")
				h.must(json.Unmarshal([]byte(doctor.stdout), &diagnosis))
				if doctor.exit != 1 || !slices.ContainsFunc(diagnosis.Checks, func(f health.Finding) bool {
					return f.Status == health.Problem && strings.Contains(f.Detail, h.path(file)) && f.Remedy != ""
				}) {
					t.Errorf("exit %d: %s", doctor.exit, doctor.stdout)
				}

				after := h.files("")
				for name, data := range before {
					if left, kept := after[name]; !kept || left != data && name != "itda.db" && name != "audit.jsonl" {
						t.Errorf("%s was deleted or rewritten", name)
					}
				}
			})
		}
	}
}
