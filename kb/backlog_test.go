package kb_test

import "testing"

func TestTriesThatAreRecordedLaterAreSeenAndKept(t *testing.T) {
	s := install(t, board)
	stop := s.RecordLater()
	s.try("list-notices", ".t")
	health, err := s.Health(t.Context(), s.def)
	must(t, err)
	equal(t, health.PassRate, new(0.5))

	s.try("list-notices", "...")
	stop()
	var stored int
	must(t, s.db.QueryRowContext(t.Context(), `SELECT count(*) FROM kb_tries`).Scan(&stored))
	equal(t, stored, 5)
}
