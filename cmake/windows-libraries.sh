#!/usr/bin/env bash
# Cross-builds the libraries that the Windows command needs, from the system's source packages, into
# the folder given. It needs no root. All are static but libcsv, whose LGPL asks that a user can
# replace it.
set -euo pipefail

mkdir -p "$1"
prefix=$(readlink -f "$1")
script=$(readlink -f "$0")
exec 9<"$prefix"
flock 9
cmp -s "$script" "$prefix/built-by" && exit
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mingw=x86_64-w64-mingw32
licences=$prefix/share/licences
mkdir -p "$prefix"/{bin,include,lib/pkgconfig} "$licences" "$work"/apt/{parts,lists/partial}

# A copy of apt's own sources, as source packages. Some of them may have none.
for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
    if [[ -f $list ]]; then
        sed -E '/^deb-src /d; s/^deb /deb-src /; s/^Types:.*/Types: deb-src/' "$list" \
            >"$work/apt/parts/${list##*/}"
    fi
done
apt=(apt-get -qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$work/apt/parts"
    -o "Dir::State::Lists=$work/apt/lists" -o "Dir::Cache=$work/apt" -o "APT::Sandbox::User=$(id -un)")
"${apt[@]}" update || true
cd "$work"
rm -f "$licences/versions.txt"
for package in expat jansson libcsv libpng1.6 libyaml libzstd recastnavigation tiff; do
    # A mirror may list an update whose source it does not have yet, so the next newest is tried.
    for version in $(apt-cache "${apt[@]:2}" showsrc "$package" | sed -n 's/^Version: //p' | sort -urV); do
        "${apt[@]}" source --download-only "$package=$version" && break
    done
    echo "$package $version" >>"$licences/versions.txt"
    dpkg-source -q --no-copy -x "$package"_*.dsc "$package"
    cp "$package/debian/copyright" "$licences/$package.txt"
done

# describe MODULE LIBRARY [FLAGS], for pkg-config.
describe() {
    rm -f "$prefix/lib/pkgconfig/$1.pc"
    # shellcheck disable=SC2016 # pkg-config expands these
    printf '%s\n' "Name: $1" "Description: $1" 'Version: 99' 'Libs: -L${pcfiledir}/.. '"-l$2" \
        'Cflags: -I${pcfiledir}/../../include '"${3-}" >"$prefix/lib/pkgconfig/$1.pc"
}

# build FOLDER [CMAKE OPTIONS]
build() {
    cmake -S "$1" -B "$1/built" -G Ninja --toolchain "${script%/*}/mingw-w64.cmake" -DCMAKE_C_FLAGS=-O2 \
        -DCMAKE_BUILD_TYPE=None -DCMAKE_FIND_ROOT_PATH="$prefix" -DCMAKE_INSTALL_PREFIX="$prefix" \
        -DCMAKE_INSTALL_LIBDIR=lib -DBUILD_SHARED_LIBS=OFF "${@:2}"
    cmake --build "$1/built" --target install
}

# Debian builds zlib for Windows itself, and xxHash is only a header.
cp /usr/$mingw/lib/libz.a "$prefix/lib"
cp /usr/$mingw/include/{zlib,zconf}.h /usr/include/xxhash.h "$prefix/include"
describe zlib z
for package in libz-mingw-w64-dev libxxhash-dev libstb-dev; do
    notice=/usr/share/doc/$package/copyright
    [[ ! -f $notice ]] || cp "$notice" "$licences/${package%-dev}.txt"
done

build libpng1.6 -DPNG_SHARED=OFF -DPNG_TESTS=OFF -DPNG_EXECUTABLES=OFF
describe libpng png16
build jansson -DJANSSON_BUILD_DOCS=OFF -DJANSSON_EXAMPLES=OFF -DJANSSON_WITHOUT_TESTS=ON
describe jansson jansson
# Debian's patches expect the values that Autoconf and Debian's own rules give these.
sed -i -E 's/^#cmakedefine XML_(DTD|NS)$/& 1/' expat/expat/expat_config.h.cmake
build expat/expat -DCMAKE_C_FLAGS="-O2 -DXML_GE=1" \
    -DEXPAT_{SHARED_LIBS,BUILD_TOOLS,BUILD_EXAMPLES,BUILD_TESTS,BUILD_DOCS}=OFF
describe expat expat -DXML_STATIC
build libyaml -DBUILD_TESTING=OFF
describe yaml-0.1 yaml -DYAML_DECLARE_STATIC

$mingw-gcc -O2 -DZSTD_DISABLE_ASM -I"$prefix/include" -c libzstd/lib/{common,compress,decompress}/*.c
$mingw-ar rcs "$prefix/lib/libzstd.a" ./*.o
cp libzstd/lib/zstd{,_errors}.h "$prefix/include"
describe libzstd zstd

# With the codecs that need no other library than these. JBIG's is under the GPL.
build tiff -DCMAKE_CXX_COMPILER=$mingw-g++ -Dtiff-{tools,tests,contrib,docs}=OFF \
    -D{cxx,jbig,jpeg,old-jpeg,jpeg12,lerc,libdeflate,lzma,webp}=OFF
describe libtiff-4 'tiff -lzstd -lz'

mkdir recast
(cd recast && $mingw-g++ -O2 -DNDEBUG -I../recastnavigation/Recast/Include \
    -c ../recastnavigation/Recast/Source/*.cpp)
$mingw-ar rcs "$prefix/lib/libRecast.a" recast/*.o
cp recastnavigation/Recast/Include/Recast.h "$prefix/include"

$mingw-gcc -O2 -s -shared libcsv/libcsv.c -o "$prefix/bin/libcsv.dll" \
    -Wl,--out-implib,"$prefix/lib/libcsv.dll.a"
cp libcsv/csv.h "$prefix/include"
mkdir -p "$licences/libcsv"
cp libcsv/{libcsv.c,csv.h,COPYING.LESSER} "$licences/libcsv"

cp "$script" "$prefix/built-by"
