package generated

import (
	"strings"
	"testing"
)

func TestImpliedTags(t *testing.T) {
	for name, want := range map[string]string{
		"linux.go": "", "dot_fast.go": "", "dot_unix.go": "", "linux_amd64.go": "amd64", "dot_android.go": "android",
		"dot_linux_arm64_test.go": "linux arm64", "dot_arm64_linux.go": "linux", "dot_windows.pb.go": "windows",
		".": "",
	} {
		if got := strings.Join(ImpliedTags(name), " "); got != want {
			t.Errorf("%s implies %q, want %q", name, got, want)
		}
	}
}
