package disk

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteFile replaces the file at path, or the file that it links to, as Replace does.
func WriteFile(path string, data []byte, perm fs.FileMode) error {
	path, err := Resolve(path)
	if err != nil {
		return err
	}
	folder, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer folder.Close()
	return Replace(folder, filepath.Base(path), data, perm)
}

// Replace writes a file in folder so that, whatever happens, it holds either all the old content or all the new. A
// file that exists keeps its permissions, and is refused if it is read-only; a new one gets perm.
func Replace(folder *os.Root, name string, data []byte, perm fs.FileMode) error {
	old, _ := folder.Stat(name)
	if old != nil {
		perm = old.Mode().Perm()
		if perm&0o200 == 0 {
			return &fs.PathError{Op: "write", Path: filepath.Join(folder.Name(), name), Err: fs.ErrPermission}
		}
	}
	draftName := ".deskbot-" + rand.Text()[:10] + ".tmp"
	draft, err := folder.OpenFile(draftName, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	if old != nil {
		_ = draft.Chmod(perm) // undoes the umask, where the file system has permissions at all
	}
	_, err = draft.Write(data)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err == nil {
		err = folder.Rename(draftName, name)
	}
	if err != nil {
		_ = folder.Remove(draftName)
	}
	return err
}
