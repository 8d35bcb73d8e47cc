<#-- THIRD-PARTY.txt. The assembly fills in the properties. -->
<#noparse>Splout ${project.version} comes with the libraries below, each under its own licence.
Their jars are in lib/, unchanged, with whatever licence texts and notices their authors put in
them. The job jar holds copies of some. lib/pig-roaring-bitmap.jar is RoaringBitmap, moved to the
package where Pig looks for it.

The console, in lib/splout-webapp-${project.version}.jar, bundles:

CodeMirror
    org.webjars.npm:codemirror:${codemirror.version}
    MIT License (its text is webapp/vendor/codemirror/LICENSE in that jar)
</#noparse>

In lib/, with their licences (most that list several offer a choice):
<#list dependencyMap as entry>
<#assign library = entry.getKey()>

${library.name!library.artifactId}
    ${library.groupId}:${library.artifactId}:${library.version}
<#list entry.getValue() as licence>
    ${licence}
</#list>
</#list>

Some of those jars hold other libraries, most of them under another package name.

hadoop-client-runtime holds:
    Apache-2.0: Apache Avro, Commons, Curator, HttpComponents and Kerby; Error Prone's and J2ObjC's
        annotations, Failsafe, Gson, Guava, Jackson, JCIP annotations, JSpecify, Nimbus JOSE+JWT,
        Woodstox
    Apache-2.0 or EPL: Jetty
    BSD-2-Clause: Stax2 API
    BSD-3-Clause: dnsjava, JLine 3, JSch, Protocol Buffers, RE2/J
    EDL-1.0: the Jakarta Activation and XML Binding APIs
    EPL-2.0: the Jakarta Servlet, Server Pages and RESTful Web Services APIs
    MIT: the Checker Framework's annotations
    Hadoop's own notices are META-INF/NOTICE-binary in that jar.

jython-standalone holds:
    Apache-2.0: Apache Commons Compress and IO, Xerces, Guava, HawtJNI, Jansi, java-sizeof, JCTools,
        JFFI, jnr-constants, jnr-ffi, jnr-netdb, modjy, Netty
    BSD-3-Clause: ANTLR 3, ASM, JLine 2
    EPL-2.0, GPL-2.0 or LGPL-2.1: jnr-posix
    MIT: Bouncy Castle
    Unicode-3.0: ICU4J. The notices of its data are LICENSE in that jar.
    Python's standard library, under the Python Software Foundation's licence, which is the first
        part of Jython's below

These hold native code or a few classes of others:
    curator-client: Guava (Apache-2.0)
    lz4-java: LZ4 and xxHash (BSD-2-Clause)
    netty-common: JCTools (Apache-2.0)
    netty-tcnative-boringssl-static: BoringSSL and APR, whose licences are in META-INF of those jars
    nimbus-jose-jwt: Gson and JCIP annotations (Apache-2.0)
    orc-core and orc-format: Hive's storage API (Apache-2.0) and Protocol Buffers (BSD-3-Clause)
    parquet-column, parquet-format-structures and parquet-jackson: fastutil, Zero-Allocation
        Hashing, Thrift and Jackson (Apache-2.0)
    snappy-java: Snappy (BSD-3-Clause)
    sqlite-jdbc: SQLite (public domain)
    zstd-jni: Zstandard (BSD-3-Clause)

The BSD, EDL, Go and MIT licences ask for these copyright notices. EDL-1.0 and the Go licence have
the terms of BSD-3-Clause. Where a jar has its own licence text, that has the notice.

    ANTLR 3              Copyright (c) 2003-2014 Terence Parr
    ASM                  Copyright (c) 2000-2011 INRIA, France Telecom
    automaton            Copyright (c) 2001-2026 Anders Moeller
    Bouncy Castle        Copyright (c) 2000-2024 The Legion of the Bouncy Castle Inc.
    Checker Framework    Copyright (c) 2004-2020 the Checker Framework developers
    dnsjava              Copyright (c) 1998-2019 Brian Wellington, 2019-2021 dnsjava authors
    Jakarta APIs         Copyright (c) Oracle and/or its affiliates
    JLine 2 and 3        Copyright (c) 2002-2023 Marc Prud'hommeaux and the original authors
    JSch                 Copyright (c) 2002-2014 Atsuhiko Yamanaka, JCraft, Inc.
    JTS                  Copyright (c) 2016-2022 Martin Davis and other contributors
    LZ4 and xxHash       Copyright (c) 2011-2020 Yann Collet
    Protocol Buffers     Copyright 2008 Google Inc.
    RE2/J                Copyright (c) 2009-2021 The Go Authors
    Snappy               Copyright 2005 Google Inc.
    Stax2 API            Copyright (c) 2004-2018 Tatu Saloranta, 2010-2018 FasterXML.com
    Zstandard            Copyright (c) Meta Platforms, Inc. and affiliates
    zstd-jni             Copyright (c) 2014-2015 Yann Collet, 2015 Luben Karavelov

The texts of the licences follow.
<#list ["0BSD", "Apache-2.0", "BSD-2-Clause", "BSD-3-Clause", "CC0-1.0",
    "CDDL-and-GPL-2.0-with-Classpath-exception", "EPL-2.0", "Jython", "LGPL-2.1", "MIT", "MPL-2.0",
    "Unicode-3.0"] as name>

======== ${name} ========

<#include "licences/${name}.txt" parse=false encoding="UTF-8">
</#list>
