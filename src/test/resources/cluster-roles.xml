<!-- The engine takes a row policy only for a login, so these look at the login's current roles. -->
<clickhouse>
  <users>
    <mapped>
      <password>test-password-7f3a</password>
      <networks><ip>::/0</ip></networks>
      <profile>readonly_1</profile>
      <grants><query>GRANT eu, us, hr</query></grants>
      <databases><staff><sales><filter>has(currentRoles(), region)</filter></sales></staff></databases>
    </mapped>
    <mapped_writer>
      <password>test-password-7f3a</password>
      <networks><ip>::/0</ip></networks>
      <profile>admin</profile>
      <grants><query>GRANT eu, us, hr</query><query>GRANT SELECT ON d.users_local</query></grants>
    </mapped_writer>
  </users>
  <roles>
    <eu><grants><query>GRANT SELECT ON staff.*</query><query>GRANT REMOTE ON *.*</query></grants></eu>
    <us><grants><query>GRANT SELECT ON staff.*</query></grants></us>
    <hr><grants><query>GRANT SELECT, INSERT ON pay.*</query></grants></hr>
  </roles>
</clickhouse>
