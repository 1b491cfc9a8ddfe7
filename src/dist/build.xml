<?xml version="1.0" encoding="UTF-8"?>
<!-- Packs the JAR with a Java of its own, for the platform that runs this. The profile "dist" in pom.xml calls it. -->
<project name="dist" xmlns:if="ant:if" xmlns:unless="ant:unless">
  <property name="templates" location="src/dist"/>
  <property name="out" location="${project.build.directory}/dist"/>
  <property name="folder" location="${dist.work}/mcp-clickhousex"/>
  <property name="jar" location="${folder}/lib/mcp-clickhousex.jar"/>
  <property name="summary" value="Query ClickHouse and local files, with a warning when a valid query may give a wrong answer."/>
  <!-- What jdeps finds but java.desktop, what is loaded by name, and an HTTP client for plugins. -->
  <property name="modules" value="java.logging,java.management,java.naming,java.net.http,java.sql,java.xml,jdk.charsets,jdk.httpserver,jdk.management,jdk.net,jdk.unsupported,jdk.zipfs"/>
  <!-- One moment, in the notations of date and touch. The launchers give the JAR this time again. -->
  <property name="jar.seconds" value="1767225600"/>
  <property name="jar.touch" value="202601010000"/>

  <condition property="windows"><os family="windows"/></condition>
  <condition property="mac"><os family="mac"/></condition>
  <condition property="arch" value="arm64"><os arch="aarch64"/></condition>
  <condition property="arch" value="x64"><or><os arch="amd64"/><os arch="x86_64"/></or></condition>

  <!-- The first value of a property stands, so Linux's come last. -->
  <property if:set="windows" name="os" value="windows"/>
  <property if:set="windows" name="node.os" value="win32"/>
  <property if:set="windows" name="node.cpus" value='"x64", "arm64"'/>
  <property if:set="mac" name="os" value="macos"/>
  <property if:set="mac" name="node.os" value="darwin"/>
  <property name="os" value="linux"/>
  <property name="node.os" value="linux"/>
  <property name="node.cpus" value='"${arch}"'/>
  <condition property="node.libc" value=' "libc": ["glibc"],' else=""><equals arg1="${os}" arg2="linux"/></condition>
  <condition property="cmd" value=".cmd" else=""><isset property="windows"/></condition>
  <condition property="os.modules" value=",jdk.crypto.mscapi" else=""><isset property="windows"/></condition>
  <property name="name" value="mcp-clickhousex-${os}-${arch}"/>

  <patternset id="programs" includes="bin/*, runtime/bin/*, runtime/lib/jspawnhelper"/>
  <patternset id="data" excludes="bin/*, runtime/bin/*, runtime/lib/jspawnhelper, package.json"/>

  <macrodef name="fill">
    <attribute name="template"/>
    <attribute name="to"/>
    <sequential>
      <copy file="${templates}/@{template}" tofile="@{to}" encoding="UTF-8" overwrite="true">
        <filterchain>
          <replacetokens>
            <token key="version" value="${version}"/>
            <token key="summary" value="${summary}"/>
            <token key="namespace" value="${dist.namespace}"/>
            <token key="platform" value="${os}-${arch}"/>
            <token key="launcher" value="mcp-clickhousex${cmd}"/>
            <token key="node.os" value="${node.os}"/>
            <token key="node.cpus" value="${node.cpus}"/>
            <token key="node.libc" value="${node.libc}"/>
            <token key="jar.seconds" value="${jar.seconds}"/>
            <token key="jar.touch" value="${jar.touch}"/>
            <token key="jar.digest" value="${jar.digest}"/>
          </replacetokens>
        </filterchain>
      </copy>
    </sequential>
  </macrodef>

  <!-- The archive and the bundle hold the same files. The full form of each has the engine as a further one. -->
  <macrodef name="pack-archive">
    <attribute name="to"/>
    <element name="more" implicit="true" optional="true"/>
    <sequential>
      <tar unless:set="windows" destfile="@{to}.tar.gz" compression="gzip" longfile="posix">
        <tarfileset dir="${folder}" prefix="mcp-clickhousex" filemode="755"><patternset refid="programs"/></tarfileset>
        <tarfileset dir="${folder}" prefix="mcp-clickhousex"><patternset refid="data"/></tarfileset>
        <more/>
      </tar>
      <zip if:set="windows" destfile="@{to}.zip">
        <zipfileset dir="${folder}" prefix="mcp-clickhousex" excludes="package.json"/>
      </zip>
    </sequential>
  </macrodef>

  <macrodef name="pack-bundle">
    <attribute name="to"/>
    <element name="more" implicit="true" optional="true"/>
    <sequential>
      <zip destfile="@{to}.mcpb" filesonly="true">
        <fileset file="${dist.work}/manifest.json"/>
        <zipfileset dir="${folder}" filemode="755"><patternset refid="programs"/></zipfileset>
        <zipfileset dir="${folder}"><patternset refid="data"/></zipfileset>
        <more/>
      </zip>
    </sequential>
  </macrodef>

  <target name="jdk" description="Finds the JDK among those that Maven has discovered, unless -Ddist.jdk names it.">
    <loadfile property="dist.jdk" srcfile="${dist.work}/jdks.xml" encoding="UTF-8" quiet="true">
      <filterchain>
        <tokenfilter>
          <filetokenizer/>
          <containsregex pattern=".*?&lt;version>${dist.java}[.&lt;].*?&lt;jdkHome>(.*?)&lt;.*" replace="\1" flags="s"/>
        </tokenfilter>
      </filterchain>
    </loadfile>
    <condition property="jdk.found">
      <and>
        <resourcecount when="greater" count="0">
          <fileset dir="${dist.jdk}" includes="bin/jlink*" erroronmissingdir="false"/>
        </resourcecount>
        <resourcecontains resource="${dist.jdk}/release" substring='JAVA_VERSION="${dist.java}'/>
      </and>
    </condition>
    <fail unless="jdk.found" message="-Pdist needs a JDK ${dist.java}, and found none. Install one beside your usual JDK, or name its folder with -Ddist.jdk=FOLDER."/>
    <fail unless="arch" message="-Pdist packs for x64 and ARM64, not for ${os.arch}. Use the JAR."/>
    <fail message="There is no embedded engine for Windows. Leave out -Dengine.">
      <condition><and><isset property="windows"/><isset property="engine"/></and></condition>
    </fail>
  </target>

  <target name="runtime" depends="jdk">
    <delete dir="${folder}" removeNotFollowedSymlinks="true"/>
    <!-- Not compressed, because every start would pay for that, and the archives compress it better. -->
    <exec executable="${dist.jdk}/bin/jlink" failonerror="true">
      <arg line="--add-modules ${modules}${os.modules} --strip-java-debug-attributes --no-header-files --no-man-pages"/>
      <arg value="--output"/>
      <arg file="${folder}/runtime"/>
    </exec>
    <!-- Most of these are links, which npm leaves out. -->
    <copy todir="${folder}/legal"><fileset dir="${folder}/runtime/legal"/></copy>
    <delete dir="${folder}/runtime/legal" removeNotFollowedSymlinks="true"/>
    <move file="${folder}/legal" tofile="${folder}/runtime/legal"/>
    <!-- The JDK's own classes, for the engine's JVM. The like option of jlink makes four such archives. -->
    <exec executable="${folder}/runtime/bin/java" failonerror="true" outputproperty="unread" logError="true">
      <arg line="-Xshare:dump -XX:+UseSerialGC"/>
    </exec>
  </target>

  <target name="application" description="Adds the JAR, its launcher, flags and cache to the runtime.">
    <copy file="${project.build.directory}/mcp-clickhousex.jar" tofile="${jar}" overwrite="true"/>
    <touch file="${jar}" millis="${jar.seconds}000"/>
    <checksum file="${jar}" algorithm="SHA-256" property="jar.digest"/>
    <copy todir="${folder}"><file file="LICENSE"/><file file="${templates}/NOTICE"/></copy>
    <fill template="bin/mcp-clickhousex${cmd}" to="${folder}/bin/mcp-clickhousex${cmd}"/>
    <chmod file="${folder}/bin/mcp-clickhousex" perm="755"/>
    <delete dir="${dist.work}/rehearsal"/>
    <mkdir dir="${dist.work}/rehearsal"/>
    <java classname="io.clickhousex.setup.startup.AheadOfTimeCache" classpath="${jar}" fork="true"
        jvm="${folder}/runtime/bin/java" failonerror="true">
      <arg file="${dist.work}/rehearsal"/>
    </java>
    <!-- Java writes its archives read-only, which gets in the way of an upgrade. -->
    <chmod dir="${folder}" includes="**/*.aot, **/*.jsa" perm="644"/>
  </target>

  <target name="folder" depends="runtime, application" description="The installation, not yet packed.">
    <delete dir="${out}"/>
    <mkdir dir="${out}"/>
  </target>

  <target name="archive" depends="folder">
    <pack-archive to="${out}/${name}"/>
  </target>

  <target name="needs-npm">
    <exec executable="npm${cmd}" failifexecutionfails="false" outputproperty="npm.version" resultproperty="npm.status">
      <arg value="--version"/>
    </exec>
    <fail unless="npm.status" message="The bundle and the npm packages need npm. Install Node.js, or build only the archive with -Ddist.target=archive."/>
  </target>

  <target name="bundle" depends="needs-npm, folder">
    <fill template="mcpb/manifest.json" to="${dist.work}/manifest.json"/>
    <exec executable="npx${cmd}" dir="${dist.work}" failonerror="true">
      <arg line="--yes ${dist.mcpb} validate manifest.json"/>
    </exec>
    <pack-bundle to="${out}/${name}"/>
  </target>

  <target name="npm" depends="needs-npm, folder">
    <fill template="npm/platform.package.json" to="${folder}/package.json"/>
    <fill template="npm/launcher.package.json" to="${dist.work}/npm/package.json"/>
    <copy todir="${dist.work}/npm"><file file="${templates}/npm/launcher.js"/><file file="LICENSE"/><file file="README.md"/></copy>
    <mkdir dir="${out}/npm"/>
    <exec executable="npm${cmd}" dir="${out}/npm" failonerror="true">
      <arg line="pack --loglevel=error"/>
      <arg file="${folder}"/>
      <arg file="${dist.work}/npm"/>
    </exec>
  </target>

  <target name="server.json" depends="needs-npm, folder">
    <fill template="server.json" to="${out}/server.json"/>
    <echo unless:set="dist.schema" level="warning" message="To validate server.json, give its schema's file with -Ddist.schema=FILE."/>
    <exec if:set="dist.schema" executable="npx${cmd}" dir="${out}" failonerror="true">
      <arg line="--yes -p ajv-cli@5.0.0 -p ajv-formats@3.0.1 ajv validate -c ajv-formats --strict=false -d server.json -s"/>
      <arg file="${dist.schema}"/>
    </exec>
  </target>

  <target name="full" depends="bundle" if="engine">
    <!-- The server's own download, which checks the digest and that the engine starts. -->
    <exec executable="${folder}/bin/mcp-clickhousex" failonerror="true">
      <env key="CHDB_LIBRARY_PATH" value=""/>
      <arg line="engine install"/>
      <redirector outputproperty="library" logError="true">
        <outputfilterchain><tokenfilter><replaceregex pattern="^.*? is ready: " replace=""/></tokenfilter></outputfilterchain>
      </redirector>
    </exec>
    <parallel>
      <pack-archive to="${out}/${name}-full">
        <tarfileset file="${library}" prefix="mcp-clickhousex/lib"/>
      </pack-archive>
      <pack-bundle to="${out}/${name}-full">
        <zipfileset file="${library}" prefix="lib"/>
      </pack-bundle>
    </parallel>
  </target>

  <target name="all" depends="needs-npm, archive, bundle, npm, server.json, full">
    <checksum algorithm="SHA-256" fileext=".sha256" format="MD5SUM">
      <fileset dir="${out}" includes="${name}*"/>
    </checksum>
    <!-- Older versions of sha256sum take Windows' line end for part of the name. -->
    <fixcrlf srcdir="${out}" includes="*.sha256" eol="lf"/>
  </target>
</project>
