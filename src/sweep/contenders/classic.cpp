// The classic interface has no C names, so its functions are found by those that g++ gives them.
// The competitions up to 2014 passed `const char *` where the later ones pass std::string, and
// the point's type has been in a namespace since 2023.
#include "sweep/contenders/classic.h"

#include <string>
#include <vector>

extern "C" {
#include "base/child.h"
}

#define BITS_AND_STRING                                                                            \
    "RKSt6vectorIbSaIbEEiiRKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE"
#define BITS_AND_CHARS "RSt6vectorIbSaIbEEiiPKc"

struct pb_classic {
    pb_any_fn *preprocess, *prepare, *get_path, *get_name;
    bool takes_strings, gives_string;
    std::vector<bool> bits;
    int width, height;
    std::string file, name;
    void *data;
    std::vector<pb_entry_point> path;
};

namespace {

template <class Result> Result call_with_map(pb_classic *entry, pb_any_fn *function) {
    using WithString = Result(const std::vector<bool> &, int, int, const std::string &);
    using WithChars = Result(std::vector<bool> &, int, int, const char *);
    if (entry->takes_strings)
        return reinterpret_cast<WithString *>(function)(entry->bits, entry->width, entry->height,
                                                        entry->file);
    return reinterpret_cast<WithChars *>(function)(entry->bits, entry->width, entry->height,
                                                   entry->file.c_str());
}

} // namespace

pb_classic *pb_classic_open(void *library, const char **missing) {
    auto either = [&](const char *name, const char *older) {
        pb_any_fn *found = pb_library_function(library, name);
        return found ? found : pb_library_function(library, older);
    };
    pb_classic entry{};
    entry.takes_strings = pb_library_function(library, "_Z16PrepareForSearch" BITS_AND_STRING);
    entry.gives_string = pb_library_function(library, "_Z7GetNameB5cxx11v");
    entry.prepare =
        either("_Z16PrepareForSearch" BITS_AND_STRING, "_Z16PrepareForSearch" BITS_AND_CHARS);
    entry.preprocess =
        pb_library_function(library, entry.takes_strings ? "_Z13PreprocessMap" BITS_AND_STRING
                                                         : "_Z13PreprocessMap" BITS_AND_CHARS);
    entry.get_path = either("_Z7GetPathPvN4GPPC5xyLocES1_RSt6vectorIS1_SaIS1_EE",
                            "_Z7GetPathPv5xyLocS0_RSt6vectorIS0_SaIS0_EE");
    entry.get_name = either("_Z7GetNameB5cxx11v", "_Z7GetNamev");
    *missing = !entry.get_path     ? "GetPath"
               : !entry.prepare    ? "PrepareForSearch"
               : !entry.preprocess ? "PreprocessMap"
               : !entry.get_name   ? "GetName"
                                   : nullptr;
    return *missing ? nullptr : new pb_classic(entry);
}

const char *pb_classic_name(pb_classic *entry) {
    if (!entry->gives_string)
        return reinterpret_cast<const char *(*)()>(entry->get_name)();
    entry->name = reinterpret_cast<std::string (*)()>(entry->get_name)();
    return entry->name.c_str();
}

void pb_classic_set_map(pb_classic *entry, const uint8_t *open, int width, int height,
                        const char *file) {
    entry->bits.assign(open, open + static_cast<ptrdiff_t>(width) * height);
    entry->width = width;
    entry->height = height;
    entry->file = file;
}

void pb_classic_preprocess(pb_classic *entry) {
    call_with_map<void>(entry, entry->preprocess);
}

void pb_classic_prepare(pb_classic *entry) {
    entry->data = call_with_map<void *>(entry, entry->prepare);
}

size_t pb_classic_find(pb_classic *entry, pb_entry_point start, pb_entry_point goal, size_t most,
                       const pb_entry_point **points) {
    using GetPath = bool(void *, pb_entry_point, pb_entry_point, std::vector<pb_entry_point> &);
    GetPath *get_path = reinterpret_cast<GetPath *>(entry->get_path);
    entry->path.clear();
    while (!get_path(entry->data, start, goal, entry->path) && entry->path.size() <= most)
        continue;
    *points = entry->path.data();
    return entry->path.size();
}
